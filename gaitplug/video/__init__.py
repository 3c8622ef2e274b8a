"""Video in, keypoints out. A pose backend wrapped in `VideoSource` inherits all the rest.

This module is light. Decoding is in `gaitplug.video.decoding`, pictures in `gaitplug.video.frame`, and
networks in `gaitplug.video.network`.
"""

from gaitplug.video.source import SUFFIXES, Bodies, PoseBackend, VideoSource

__all__ = ["SUFFIXES", "Bodies", "PoseBackend", "VideoSource"]
