"""A synthetic walker, filmed on a ground whose colour tells each frame's number."""

import functools
import io
from fractions import Fraction

import av
import numpy as np
from PIL import Image

from gaitplug import hookimpl
from gaitplug.context import Context
from gaitplug.host import Host
from gaitplug.providers import Index
from gaitplug.session import Session
from gaitplug.system.files import sha256_of
from gaitplug.testing import Camera, project, synthetic_walk

SIZE_PX = (320, 180)


@functools.cache
def keypoints():
    return project(synthetic_walk(rate_hz=30, strides=2), Camera(90, 4, image_size_px=SIZE_PX))


def filmed(path, *, slowed=1, turned=False):
    """The ground is purple, and its red is twice the frame's number."""
    trial = keypoints()
    width, height = SIZE_PX[::-1] if turned else SIZE_PX
    with av.open(path, "w") as file:
        stream = file.add_stream("libx264", Fraction(30, slowed), {"crf": "4"}, width=width, height=height)
        stream.codec_context.gop_size = 25
        if turned:
            stream.set_display_rotation(90)
        for number in range(len(trial.times_s)):
            picture = np.full((180, 320, 3), (2 * number, 0, 200), np.uint8)
            picture[:20, :20] = 0  # marks the top left
            picture = np.ascontiguousarray(np.rot90(picture, -turned))
            file.mux(stream.encode(av.VideoFrame.from_ndarray(picture, "rgb24")))
        file.mux(stream.encode())
    details = {**trial.details, "video": True, "clock_scale": 1 / slowed, "person": 0, "people": [person(0)]}
    return trial.replace(
        file=path, sha256=sha256_of(path), details=details, times_s=trial.times_s - trial.times_s[0]
    )


def person(number, time_s=1.0, box_px=(20, 60, 60, 150)):
    return {"number": number, "start_s": 0, "end_s": 2, "time_s": time_s, "box_px": list(box_px)}


def pixels(jpeg):
    return np.asarray(Image.open(io.BytesIO(jpeg))).astype(int)


def like(picture, colour):
    return np.abs(picture - colour).max(axis=-1) < 40


def ground(picture):
    """Where the video's own pixels show."""
    return (picture[..., 1] < 12) & (np.abs(picture[..., 2] - 200) < 12)


class LeftKnee(Index):
    """The left knee is 2 SD low throughout, and the right one is normal."""

    name, summary, rank = "left-knee", "a test", -1

    def lacks(self, analysis, context):
        return None

    def compute(self, analysis, context):
        return {"sd": -2.0 if analysis.condition != "braced" else 0.0}

    def deviations(self, data, trial):
        frames = len(trial.trial.times_s)
        return {"left_knee": np.full(frames, data["sd"]), "right_knee": np.full(frames, 0.5)}


def analysed(trials, *indices, **options):
    """With these indices in place of the installed ones."""

    class Plugin:
        @hookimpl
        def gaitplug_indices(self):
            return list(indices)

    host = Host.installed.__wrapped__()
    host.indices.by_name.clear()
    host.register(Plugin())
    return Session(Context.create(host, **options)).run(trials)
