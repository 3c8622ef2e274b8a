"""Hands trials on to other tools, and what exporters share."""

from gaitplug.exporting.formats import distinct, labelled_points, lacks_3d, number_frames
from gaitplug.exporting.job import export

__all__ = ["distinct", "export", "labelled_points", "lacks_3d", "number_frames"]
