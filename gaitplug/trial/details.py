"""The facts about a trial that sources and stages pass on to each other."""

from collections.abc import Mapping, Sequence
from typing import Any, Generic, Literal, TypeVar

T = TypeVar("T")
SourceKind = Literal["markers", "markerless", "video"]  # markerless is 3D, from several cameras


class Fact(Generic[T]):
    """A typed attribute that reads the key of its own name."""

    def __init__(self, default: T) -> None:
        self.default = default

    def __set_name__(self, owner: type, name: str) -> None:
        self.name = name

    def __get__(self, details: "Details", owner: type) -> T:
        return self.default if (value := details.get(self.name)) is None else value


class Details(dict[str, Any]):
    """JSON facts. Those that stages share are typed attributes; a plugin's own have other keys."""

    system = Fact[SourceKind | None](None)  # where it is not what the source declares
    filtered = Fact(False)  # by the program that made the file
    person = Fact(0)  # the one who was read, among `people`
    people = Fact[Sequence[Any]](())  # names in a marker file; in a picture, when and where each was seen
    # Of markers.
    marker_set = Fact[str | None](None)
    clusters = Fact[Mapping[str, Sequence[str]]]({})  # the labels of tracking markers, by segment
    label_prefix = Fact("")
    file_unit = Fact[str | None](None)
    up_axis = Fact[str | None](None)  # the file's, such as `+Y`
    travel = Fact[str | None](None)  # in the file's axes
    scale = Fact[float | None](None)  # a point is `scale * rotation @` the file's
    rotation = Fact[Sequence[Sequence[float]] | None](None)
    flat_channels = Fact[Sequence[str]](())  # analog channels that never vary
    # Of keypoints.
    pose_model = Fact[str | None](None)
    image_size_px = Fact[Sequence[int] | None](None)  # width and height
    video = Fact(False)  # whether the trial's file is a video
    clock_scale = Fact(1.0)  # the trial's seconds for each of the video's
    rate_stated = Fact(False)  # whether the user gave the frame rate that it was read at
    # Added on the way through the pipeline.
    corrections = Fact[Mapping[str, Any]]({})
    heel_points = Fact[Sequence[Mapping[str, Any]]](())
    belt_speed_mps = Fact[float | None](None)  # None on the ground
    own_name = Fact[str | None](None)  # of an anonymised trial, until it is written


SHARED = frozenset(name for name, fact in vars(Details).items() if isinstance(fact, Fact))
