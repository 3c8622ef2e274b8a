"""A C3D file's raw contents, after checking that all of it is there."""

import contextlib
import errno
import itertools
import re
import tempfile
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gaitplug.errors import InputError
from gaitplug.system import isolation
from gaitplug.trial import Array
from gaitplug_c3d.layout import EXPORT_AGAIN, Layout, frames_begun, read_frames, read_layout

WORD = 65536
_TIMEOUT_S = 4.0  # for parameters that take milliseconds
_NATIVE = Path(__file__).with_name("native.py")
_FRAMES_RECORD = re.compile(rb"(?<=[\x06\xfa][\x01-\x7f])FRAMES")  # after its name's length and its group
_FRAMES_ALIAS = "FRAME_"


@dataclass(frozen=True)
class Parameters:
    """Arrays have their last C3D dimension first, so `CORNERS` is (plates, 4, 3)."""

    groups: dict[str, dict[str, Any]]

    def get(self, group: str, name: str) -> Any:
        return next((v for k, v in self.groups.get(group, {}).items() if k.upper() == name), None)

    def texts(self, group: str, name: str) -> list[str]:
        """With those that run on into `LABELS2` and so on."""
        return [text for part in self._parts(group, name) if isinstance(part, list) for text in part]

    def text(self, group: str, name: str, index: int = 0) -> str:
        texts = self.texts(group, name)
        return texts[index] if index < len(texts) else ""

    def array(self, group: str, name: str) -> Array:
        value = self.get(group, name)
        return value if isinstance(value, np.ndarray) else np.empty(0)

    def numbers(self, group: str, name: str) -> Array:
        """Flat, with those that run on into `SCALE2` and so on."""
        parts = [part.ravel() for part in self._parts(group, name) if isinstance(part, np.ndarray)]
        return np.concatenate(parts) if parts else np.empty(0)

    def number(self, group: str, name: str, default: float = 0.0) -> float:
        values = self.array(group, name)
        return float(values.flat[0]) if values.size and np.isfinite(values.flat[0]) else default

    def _parts(self, group: str, name: str) -> list[Any]:
        parts = (self.get(group, f"{name}{i if i > 1 else ''}") for i in itertools.count(1))
        return list(itertools.takewhile(lambda part: part is not None, parts))


@dataclass(frozen=True, eq=False)
class Contents:
    parameters: Parameters
    times_s: Array
    points: list[tuple[str, Array]]  # markers and model outputs alike, in the file's units
    analog_times_s: Array
    analogs: Array  # (channels, samples)
    header_events: list[tuple[str, float]]
    blank_frames: int  # at the end, as a copy that was interrupted can leave them


def read_contents(path: Path) -> Contents:
    layout = read_layout(path)
    if not layout.frames_stored:  # the parameters may be cut short too
        _check_complete(path, layout, layout.header_frames)
    raw = _parse(path, layout)
    parameters, rate_hz = Parameters(raw["parameters"]), raw["rate_hz"]
    first_frame, frames = _frame_range(path, layout, parameters)
    _check_complete(path, layout, frames)
    channels = _check_consistent(path, layout, parameters, rate_hz)
    with np.errstate(invalid="ignore", over="ignore"):  # any bits can lie in a gap
        stored = read_frames(path, layout, frames)
        blank_frames = int(np.append(stored[::-1].any(axis=1), True).argmax())
        points = _points(stored[:, : 4 * layout.points], layout, parameters)
        analogs = _analogs(stored[:, 4 * layout.points :], channels, layout, parameters)
    start_s = max(first_frame - 1, 0) / rate_hz  # Nexus time: frame 1 is at 0 s
    samples = analogs.shape[1]
    return Contents(
        parameters,
        start_s + np.arange(frames) / rate_hz,
        list(zip(parameters.texts("POINT", "LABELS"), points, strict=False)),
        start_s + np.arange(samples) / (rate_hz * max(samples // frames, 1)),
        analogs,
        raw["header_events"],
        blank_frames,
    )


def _parse(path: Path, layout: Layout) -> dict[str, Any]:
    content = _as_one_frame(path, layout)
    with contextlib.ExitStack() as stack:
        try:
            start = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="gaitplug-")), "start.c3d")
            start.write_bytes(content)
        except OSError as error:  # with no room at all, Python reports that it found no such folder
            raise OSError(errno.ENOSPC, error.strerror, "the temporary folder") from error
        try:
            parsed = _native("parse", start)
        except isolation.WorkerLostError as error:
            _native("check")  # if the worker is lost without the file too, the fault is ours
            raise InputError(path, f"is damaged: reading its parameters {error}", EXPORT_AGAIN) from None
    if "damage" in parsed:
        raise InputError(path, f"has damaged parameters ({parsed['damage']})", EXPORT_AGAIN)
    return dict(parsed)


def _native(function: str, *args: Path) -> Any:
    return isolation.call_script(_NATIVE, function, *args, timeout_s=_TIMEOUT_S, memory_bytes=10**9)


def _as_one_frame(path: Path, layout: Layout) -> bytes:
    """The file's start, with no count of frames but the header's, which is 1.

    ezc3d refuses a `POINT:FRAMES` that is a float, and runs out of memory on one that is large.
    """
    with path.open("rb") as stream:
        content = bytearray(
            stream.read(max(layout.parameters_end, layout.data_start + 2 * layout.frame_bytes))
        )
    content[6:10] = b"\1\0\1\0"
    return _FRAMES_RECORD.sub(_FRAMES_ALIAS.encode(), content)


def _check_complete(path: Path, layout: Layout, frames: int) -> None:
    if frames < 1:
        raise InputError(path, "holds no frames", EXPORT_AGAIN)
    if layout.frames_stored < frames:
        cause = f"is cut short: it holds {layout.frames_stored} of its {frames} frames"
        raise InputError(path, cause, EXPORT_AGAIN)


def _check_consistent(path: Path, layout: Layout, parameters: Parameters, rate_hz: float) -> int:
    """The number of analog channels, if the header and the parameters describe the same frames."""
    if not 1 <= rate_hz <= 20_000:
        raise InputError(path, f"is damaged: its frame rate is {rate_hz:g} Hz", EXPORT_AGAIN)
    channels = int(parameters.number("ANALOG", "USED")) or layout.analog_values // max(
        layout.analog_samples, 1
    )
    if not layout.analog_values:
        channels = 0
    elif channels < 1 or layout.analog_values % channels:
        raise InputError(path, "is damaged: its counts of analog channels disagree", EXPORT_AGAIN)
    if parameters.number("POINT", "USED") != layout.points:
        raise InputError(path, "is damaged: its counts of points disagree", EXPORT_AGAIN)
    return channels


def _frame_range(path: Path, layout: Layout, parameters: Parameters) -> tuple[int, int]:
    """The first frame and the count.

    The header's 16 bits overflow in long captures, and it may keep the range of the capture that the file
    was cut from. Another count replaces it only for that overflow, or if the file ends just where it says.
    """
    first, counted = layout.first_frame, layout.header_frames
    actual, stated = _actual_range(parameters), _stated_frames(parameters)
    actual_last = sum(actual) - 1
    if actual_last >= WORD - 1 and layout.last_frame in (WORD - 1, actual_last % WORD):
        return actual
    if first + stated >= WORD and stated and stated != WORD - 1:
        return first, stated
    wrapped = layout.frames_stored - (layout.frames_stored - counted) % WORD
    for start, frames in ((first, counted), actual, (first, stated), (first, wrapped)):
        if layout.ends_after(frames):
            return start, frames
    if layout.last_frame == WORD - 1 and layout.frames_stored > counted:  # nothing states the count
        if (frames := frames_begun(path, layout)) > layout.frames_stored:
            raise InputError(path, f"is cut short within frame {frames}", EXPORT_AGAIN)
        return first, frames
    # With no rotations after them, frames beyond the header's count show a file that is cut short.
    runs_on = counted < layout.frames_stored < stated and not parameters.number("ROTATION", "USED")
    return first, stated if runs_on else counted


def _actual_range(parameters: Parameters) -> tuple[int, int]:
    """The first frame and the count in 32 bits, as Vicon states them; zeros if they are not stated."""
    fields = [parameters.numbers("TRIAL", f"ACTUAL_{end}_FIELD") for end in ("START", "END")]
    if not all(len(field) == 2 and np.isfinite(field).all() for field in fields):
        return 0, 0
    start, end = (int(field[0] % WORD + WORD * (field[1] % WORD)) for field in fields)
    return start, end - start + 1


def _stated_frames(parameters: Parameters) -> int:
    """`POINT:FRAMES` is a float or an unsigned word, which ezc3d takes for a signed one."""
    frames = int(parameters.number("POINT", "LONG_FRAMES") or parameters.number("POINT", _FRAMES_ALIAS))
    return frames % WORD if frames < 0 else frames


def _points(stored: NDArray[Any], layout: Layout, parameters: Parameters) -> Array:
    """(points, frames, 3). A negative residual marks a gap."""
    by_point = stored.reshape(len(stored), -1, 4).transpose(1, 0, 2)
    points = by_point[..., :3].astype(np.float64, order="C")
    points[by_point[..., 3] < 0] = np.nan
    return points * abs(parameters.number("POINT", "SCALE", 1.0)) if layout.holds_integers else points


def _analogs(stored: NDArray[Any], channels: int, layout: Layout, parameters: Parameters) -> Array:
    """(channels, samples) in each channel's unit."""
    if not channels:
        return np.empty((0, 0))
    counts = stored.reshape(-1, channels).T.astype(np.float64, order="C")
    offsets = np.append(parameters.numbers("ANALOG", "OFFSET"), np.zeros(channels))[:channels, None]
    gains = np.append(parameters.numbers("ANALOG", "SCALE"), np.ones(channels))[:channels, None]
    if has_unsigned_analogs(parameters):
        offsets %= WORD
        counts = counts % WORD if layout.holds_integers else counts
    counts -= offsets
    counts *= gains * parameters.number("ANALOG", "GEN_SCALE", 1.0)
    return counts


def has_unsigned_analogs(parameters: Parameters) -> bool:
    """An offset in the middle of the unsigned range shows such samples even where FORMAT is absent."""
    offsets = parameters.numbers("ANALOG", "OFFSET")[: int(parameters.number("ANALOG", "USED")) or None]
    midway = bool(len(offsets) and np.median(np.abs(offsets)) > 32_000)
    return midway or parameters.text("ANALOG", "FORMAT").upper() == "UNSIGNED"
