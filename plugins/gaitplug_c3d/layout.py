"""Where a C3D file's frames lie, and their numbers (c3d.org, "The C3D File Format").

ezc3d reads the parameters. The frames are a plain array and are read here, because ezc3d 1.7 gets some
wrong without saying so: it shortens a file that is cut short, misaligns every frame where `ANALOG:RATE` is
absent (BTS), and folds unsigned analog samples.
"""

import struct
from dataclasses import dataclass, replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from gaitplug.errors import InputError

MAX_BYTES = 1_000_000_000
EXPORT_AGAIN = "Copy it again, or export it again from the program that made it."
BLOCK = 512
INTEL, _DEC, _MIPS = 84, 85, 86


@dataclass(frozen=True)
class Layout:
    points: int
    analog_values: int  # in each frame
    analog_samples: int  # of one channel in each frame
    first_frame: int
    last_frame: int
    holds_integers: bool
    is_dec: bool
    parameters_end: int
    data_start: int
    size: int

    @property
    def frame_bytes(self) -> int:
        return (4 * self.points + self.analog_values) * (2 if self.holds_integers else 4)

    @property
    def frames_stored(self) -> int:
        return max(self.size - self.data_start, 0) // self.frame_bytes

    @property
    def header_frames(self) -> int:
        frames = self.last_frame - self.first_frame + 1
        return frames if frames >= 0 else frames + 2**16  # the last frame's number has wrapped around

    def ends_after(self, frames: int) -> bool:
        """Whether so many frames leave only the padding of the last block."""
        return frames > 0 and 0 <= self.size - self.data_start - frames * self.frame_bytes <= BLOCK


def read_layout(path: Path) -> Layout:
    size = path.stat().st_size
    if size > MAX_BYTES:
        raise InputError(path, f"is larger than {MAX_BYTES // 10**9} GB", "Export it in shorter pieces.")
    with path.open("rb") as stream:
        head = stream.read(BLOCK)
        if len(head) < 2 or head[1] != 0x50 or head[0] < 2:
            raise InputError(path, "is not a C3D file", "Export the trial as C3D.")
        stream.seek((head[0] - 1) * BLOCK + 2)
        section = stream.read(2)
    if len(section) < 2:
        raise InputError(path, "is cut short within its header", EXPORT_AGAIN)
    blocks, processor = section
    if processor == _MIPS:
        raise InputError(path, "is in the old SGI/MIPS form of C3D", "Convert it to Intel (PC) C3D.")
    points, analog_values, first, last, _, scale, data_block, samples = struct.unpack_from("<5H4s2H", head, 2)
    if processor not in (INTEL, _DEC) or data_block < 2:
        raise InputError(path, "is damaged in its header", EXPORT_AGAIN)
    if not points:
        remedy = "Export it with marker trajectories or joint angles; segment rotations alone are not read."
        raise InputError(path, "holds no points", remedy)
    integers = scale[1 if processor == _DEC else 3] < 0x80  # a negative scale means floats
    ends = (head[0] - 1 + blocks) * BLOCK, (data_block - 1) * BLOCK
    layout = Layout(points, analog_values, samples, first, last, integers, processor == _DEC, *ends, size)
    # Some programs count the first frame from 0 and the last from 1.
    return replace(layout, first_frame=1) if first == 0 and layout.frames_stored == last else layout


def frames_begun(path: Path, layout: Layout) -> int:
    """The frames before the zeros that pad the last block, with one that is cut short."""
    with path.open("rb") as stream:
        end = stream.seek(layout.size - BLOCK) + len(stream.read().rstrip(b"\0"))
    return -((layout.data_start - end) // layout.frame_bytes)


def read_frames(path: Path, layout: Layout, frames: int) -> NDArray[np.int16] | NDArray[np.float32]:
    """(frames, values): x, y, z and a residual for each point, then the analog samples."""
    count = frames * layout.frame_bytes // 2
    words = np.fromfile(path, "<i2", count, offset=layout.data_start).reshape(frames, -1)
    if layout.holds_integers:
        return words
    return from_dec(words) if layout.is_dec else words.view("<f4")


def from_dec(words: NDArray[np.int16]) -> NDArray[np.float32]:
    """DEC floats have their halves exchanged and an exponent that is larger by two."""
    swapped = np.ascontiguousarray(words.reshape(-1, 2)[:, ::-1]).reshape(words.shape)
    return np.asarray(swapped.view("<f4") / np.float32(4))
