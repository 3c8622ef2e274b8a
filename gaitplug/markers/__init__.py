"""From labelled 3D points, as any lab's file has them, to a `Trial`: see `lab_trial`."""

from gaitplug.markers.anatomy import EXCHANGED, OWN_ANGLES_UNUSED
from gaitplug.markers.assemble import lab_trial
from gaitplug.markers.frame import LabFrame
from gaitplug.markers.keypoints import Keypoints
from gaitplug.markers.marker_cloud import MarkerCloud
from gaitplug.markers.marker_map import IGNORE, MARKER_MAP, MarkerMap, label_key, marker_map_of

__all__ = [
    "EXCHANGED",
    "IGNORE",
    "MARKER_MAP",
    "OWN_ANGLES_UNUSED",
    "Keypoints",
    "LabFrame",
    "MarkerCloud",
    "MarkerMap",
    "lab_trial",
    "label_key",
    "marker_map_of",
]
