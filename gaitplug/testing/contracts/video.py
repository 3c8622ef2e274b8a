"""The contract of a video backend."""

import copy
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing
from itertools import islice
from pathlib import Path
from types import MappingProxyType
from typing import Any

import av
import numpy as np
import pytest

from gaitplug.landmarks import SIDES
from gaitplug.testing.contracts.base import context_with, sent_to_a_worker, state
from gaitplug.video import Bodies, PoseBackend
from gaitplug.video.decoding import Video
from gaitplug.video.frame import Frame, Pixels

LEGS = tuple(f"{side}_{part}" for part in ("hip", "knee", "ankle") for side in SIDES)


def write_video(path: Path, pictures: Iterable[Pixels], rate_hz: int = 30) -> Path:
    """Encode RGB pictures, (height, width, 3) and of even size, as H.264 with little loss."""
    with av.open(str(path), "w") as container:
        stream = container.add_stream("libx264", rate=rate_hz, options={"crf": "12", "preset": "ultrafast"})
        assert isinstance(stream, av.VideoStream)
        for number, picture in enumerate(pictures):
            if not number:
                stream.codec_context.height, stream.codec_context.width = picture.shape[:2]
            container.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        container.mux(stream.encode())
    return path


class PoseBackendContract:
    """Checks a pose network on a video of a person. Define `sample`."""

    backend: Any  # set it to the backend to test
    options: Mapping[str, Any] = MappingProxyType({})  # as a user would give them
    frames = 20  # how much of the sample is used

    def sample(self, folder: Path) -> Path:
        """A video that shows a whole, upright person from its first frame."""
        pytest.skip("define sample(self, folder) to test on a person")

    def watch(self, path: Path, backend: PoseBackend | None = None) -> tuple[list[Frame], list[Bodies]]:
        """The first frames of a video, and the bodies that the backend sees in them."""
        frames: list[Frame] = []

        def given(decoded: Iterator[Frame]) -> Iterator[Frame]:
            for frame in islice(decoded, self.frames):
                frames.append(frame)
                yield frame

        backend = backend or copy.deepcopy(self.backend)
        with closing(Video(path, None).frames()) as decoded:
            stream = given(decoded)
            found = [
                np.array(b, np.float32) for b in backend.bodies(stream, context_with(None, self.options))
            ]
            assert next(stream, None) is None and len(found) == len(frames), "give one array for each frame"
        return frames, found

    def test_is_complete_and_names_the_legs(self) -> None:
        backend = sent_to_a_worker(self.backend)
        assert isinstance(backend, PoseBackend) and backend.name and backend.version
        assert len(set(backend.landmarks)) == len(backend.landmarks), "a landmark is named twice"
        assert set(LEGS) <= set(backend.landmarks), "use the names in gaitplug.landmarks"

    def test_sees_nobody_in_blank_video_of_any_shape(self, tmp_path: Path) -> None:
        for count, shape in ((2, (240, 320, 3)), (5, (426, 240, 3))):
            path = write_video(tmp_path / f"{count}.mp4", [np.full(shape, 128, np.uint8)] * count)
            assert not any(bodies.size for bodies in self.watch(path)[1]), (
                "give no bodies where there are none"
            )

    def test_gives_upright_pixels_and_confidences(self, tmp_path: Path) -> None:
        frames, found = self.watch(self.sample(tmp_path))
        seen = [bodies for bodies in found if bodies.size]
        assert len(seen) > len(frames) / 2, "it misses the person in most frames"
        assert {bodies.shape[1:] for bodies in seen} == {(len(self.backend.landmarks), 3)}
        bodies = np.concatenate(seen)
        assert ((bodies[..., 2] >= 0) & (bodies[..., 2] <= 1)).all(), "confidence runs from 0 to 1"
        legs = bodies[:, [self.backend.landmarks.index(name) for name in LEGS], :2]
        hips, knees, ankles = np.nanmedian(legs.reshape(-1, 3, 2, 2), axis=(0, 2))
        assert hips[1] < knees[1] < ankles[1], "y runs down, and the landmarks are in the order named"
        assert ankles[1] - hips[1] > 0.03 * frames[0].size_px[1], "positions are in pixels, not fractions"
        assert ((knees >= 0) & (knees <= frames[0].size_px)).all(), "the knees lie outside the picture"

    def test_carries_nothing_over_to_the_next_video(self, tmp_path: Path) -> None:
        path, backend = self.sample(tmp_path), copy.deepcopy(self.backend)
        assert state(self.watch(path, backend)[1]) == state(self.watch(path, backend)[1]), (
            "a second run differs"
        )
