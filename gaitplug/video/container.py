"""Opens a video file and surveys its packets, without decoding them."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import av
import numpy as np
from av.container import InputContainer
from av.stream import Disposition
from av.video.stream import VideoStream

from gaitplug.errors import InputError
from gaitplug.trial import Array

__all__ = ["opened"]

MAX_DURATION_S = 2 * 3600
MAX_FRAMES = 1_000_000
MAX_PIXELS = 8192 * 4608
# Only containers that hold their own pictures. A playlist named .mp4 could otherwise open any address.
OPEN_OPTIONS = {
    "format_whitelist": "mov,matroska,avi,mpegts,mpeg,mpegvideo,asf,flv,ogg,mxf,dv",
    "protocol_whitelist": "none",
}
# Tags need not be UTF-8. PyAV 18 has to be told so; later releases know, and refuse the argument.
_ANY_TAGS: dict[str, Any] = {"metadata_errors": "replace"} if av.__version__.startswith("18.") else {}
COPY_AGAIN = "Copy it again from the camera, or save it as MP4."


@dataclass(frozen=True, eq=False)
class Survey:
    """What a video's packets tell without being decoded. Times are on the file's clock."""

    frames: int
    interval_s: float  # the usual time between frames
    duration_s: float
    missing_s: float  # how much sooner the file ends than its header says
    capture_fps: float | None  # Android's record of a slow-motion clip's real rate
    times_s: Array  # of the frames, in order
    key_times_s: Array  # of those that decoding can start from


@contextmanager
def opened(path: Path) -> Iterator[tuple[InputContainer, VideoStream]]:
    """The container and its video stream. FFmpeg is given bytes, never a name that it could take as a URL."""
    with path.open("rb") as file:
        try:
            container = av.open(file, "r", container_options=OPEN_OPTIONS, **_ANY_TAGS)
        except (av.FFmpegError, OSError) as error:
            raise InputError(path, "is not a video, or was cut short or damaged", COPY_AGAIN) from error
        with container:
            streams = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
            if not streams:
                raise InputError(path, "holds no picture", "Choose a file with video in it.")
            if (codec := streams[0].codec_context) is None:
                raise InputError(path, "uses a video codec that cannot be decoded", "Save it as H.264 MP4.")
            if codec.width * codec.height > MAX_PIXELS:
                raise InputError(path, "has frames larger than 8K", "Save it at 4K or less.")
            yield container, streams[0]


def packets(container: InputContainer, *streams: VideoStream) -> Iterator["av.Packet[Any]"]:
    """The packets up to the end of the file, or to where it stops making sense."""
    with suppress(av.FFmpegError, OSError, IndexError):  # PyAV raises IndexError on a stream that starts late
        yield from (packet for packet in container.demux(*streams) if packet.size)


def check_header(path: Path) -> None:
    """Refuses what is no video or is too long, without reading the whole file."""
    with opened(path) as (container, stream):
        _check_stated_length(path, container, stream)


def _check_stated_length(path: Path, container: InputContainer, stream: VideoStream) -> None:
    start_s = (container.start_time or 0) / av.time_base
    _check_length(path, stream.frames, _stated_end_s(container, stream) - start_s)


def survey(path: Path) -> Survey:
    with opened(path) as (container, stream):
        stated_end_s = _stated_end_s(container, stream)
        _check_stated_length(path, container, stream)
        times_s: list[float] = []
        key_times_s: list[float] = []
        end_s = 0.0
        for packet in packets(container):
            stamp = packet.dts if packet.pts is None else packet.pts
            if stamp is None or packet.time_base is None:
                continue
            end_s = max(end_s, float((stamp + (packet.duration or 0)) * packet.time_base))
            if packet.stream_index == stream.index and not packet.is_discard:
                times_s.append(float(stamp * packet.time_base))
                key_times_s += times_s[-1:] * packet.is_keyframe
                _check_length(path, len(times_s), times_s[-1] - times_s[0])
        ordered_s = np.unique(times_s)
        intervals_s = np.diff(ordered_s)
        if not len(intervals_s):
            raise InputError(path, "holds fewer than two frames", COPY_AGAIN)
        # Matroska rounds times to milliseconds, so a median would be up to 4 % off at 240 frames a second.
        typical_s = np.quantile(intervals_s, 0.5, method="lower")
        interval_s = float(intervals_s[np.abs(intervals_s - typical_s) < 0.4 * typical_s].mean())
        duration_s = float(intervals_s.sum()) + interval_s
        missing_s, fps = stated_end_s - end_s, _capture_fps(container)
        return Survey(len(times_s), interval_s, duration_s, missing_s, fps, ordered_s, np.unique(key_times_s))


def _stated_end_s(container: InputContainer, stream: VideoStream) -> float:
    if container.format.name == "avi":  # FFmpeg shortens a cut AVI's duration, but not its frame count
        return float(stream.frames * (stream.time_base or 0))
    if stream.duration and stream.time_base:
        return float(((stream.start_time or 0) + stream.duration) * stream.time_base)
    return (container.duration or 0) / av.time_base


def _capture_fps(container: InputContainer) -> float | None:
    try:
        fps = float(container.metadata["com.android.capture.fps"])
    except (KeyError, ValueError):
        return None
    return fps if 0 < fps <= 2000 else None


def _check_length(path: Path, frames: int, duration_s: float) -> None:
    if frames > MAX_FRAMES or duration_s > MAX_DURATION_S:
        limit = f"{MAX_DURATION_S // 3600} hours or {MAX_FRAMES:,} frames"
        raise InputError(path, f"is longer than {limit}", "Trim it to the part with the walking.")
