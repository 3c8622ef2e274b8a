"""A whole C3D file in memory, to add points to and write out. It is written as Intel floating point."""

import struct
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from gaitplug.trial import Array
from gaitplug_c3d.contents import WORD, Contents, has_unsigned_analogs
from gaitplug_c3d.layout import BLOCK, from_dec, read_frames, read_layout
from gaitplug_c3d.records import FLOAT, INTEGER, Section

_HEADER_FLOATS = (slice(12, 16), slice(20, 24), slice(304, 376))  # the scale, the rate, 18 event times
_KEY = 12345


@dataclass
class Document:
    header: bytearray
    section: Section
    points: NDArray[np.float32]  # (frames, points, 4): x, y, z, and the cameras with the residual
    analogs: NDArray[np.float32]  # (frames, samples of all channels), as stored
    tail: bytes = b""  # the blocks after the frames, such as segment rotations
    tail_block: int = 0  # where they began

    @classmethod
    def blank(cls, first_frame: int, frames: int, rate_hz: float) -> Self:
        """With no points yet. They will be in millimetres, Z up."""
        last_frame, header, section = first_frame + frames - 1, bytearray(BLOCK), Section()
        ends = min(first_frame, WORD - 1), min(last_frame, WORD - 1)
        struct.pack_into("<2B5Hf2Hf", header, 0, 2, 0x50, 0, 0, *ends, 0, -0.01, 0, 0, rate_hz)
        struct.pack_into("<H", header, 298, _KEY)
        section.set_numbers("POINT", "USED", INTEGER, 0)
        section.set_numbers("POINT", "FRAMES", INTEGER, min(frames, WORD - 1))
        section.set_numbers("POINT", "RATE", FLOAT, rate_hz)
        section.set_numbers("POINT", "SCALE", FLOAT, -0.01)
        for name, text in (("UNITS", "mm"), ("X_SCREEN", "+X"), ("Y_SCREEN", "+Z")):
            section.set_text("POINT", name, text)
        section.set_numbers("ANALOG", "USED", INTEGER, 0)
        section.set_numbers("ANALOG", "RATE", FLOAT, 0)
        section.set_numbers("FORCE_PLATFORM", "USED", INTEGER, 0)
        for name, frame in (("START", first_frame), ("END", last_frame)):
            section.set_numbers("TRIAL", f"ACTUAL_{name}_FIELD", INTEGER, divmod(frame, WORD)[::-1])
        section.set_text("MANUFACTURER", "SOFTWARE", "gaitplug")
        return cls(header, section, np.empty((frames, 0, 4), np.float32), np.empty((frames, 0), np.float32))

    @classmethod
    def open(cls, path: Path, contents: Contents) -> Self:
        layout, frames = read_layout(path), len(contents.times_s)
        tail_block = -(-(layout.data_start + frames * layout.frame_bytes) // BLOCK) + 1
        with path.open("rb") as stream:
            start = stream.read(max(layout.parameters_end, layout.data_start))
            stream.seek((tail_block - 1) * BLOCK)
            tail = stream.read()
        header = bytearray(start[:BLOCK])
        section = Section.parse(start[(start[0] - 1) * BLOCK :], layout.is_dec)
        struct.pack_into("<H", header, 6, layout.first_frame)
        for field in _HEADER_FLOATS if layout.is_dec else ():
            header[field] = from_dec(np.frombuffer(header[field], "<i2")).tobytes()
        stored = read_frames(path, layout, frames).astype(np.float32, copy=False)
        points = stored[:, : 4 * layout.points].reshape(frames, -1, 4)
        analogs = stored[:, 4 * layout.points :]
        if layout.holds_integers:  # whose steps would be too coarse for angles
            scale = abs(contents.parameters.number("POINT", "SCALE", 1.0))
            points[..., :3] *= scale
            analogs = analogs % np.float32(WORD) if has_unsigned_analogs(contents.parameters) else analogs
            struct.pack_into("<f", header, 12, -scale)
            section.set_numbers("POINT", "SCALE", FLOAT, -scale)
        _state_rates(section, header)
        return cls(header, section, points, analogs, tail, tail_block)

    @property
    def labels(self) -> list[str]:
        return self._per_point("LABELS")[: self.points.shape[1]]

    def add_points(self, points: Mapping[str, Array], descriptions: Mapping[str, str]) -> None:
        """Append (frames, 3) points under their labels. A residual of 0 says that they were computed."""
        count = self.points.shape[1]
        for name, new in (("LABELS", list(points)), ("DESCRIPTIONS", [descriptions[p] for p in points])):
            old = self._per_point(name)
            self.section.set_texts("POINT", name, old[:count] + new + old[count:])
        added = np.zeros((len(self.points), len(points), 4), np.float32)
        for index, point in enumerate(points.values()):
            added[:, index, :3] = point
        added[np.isnan(added[..., :3]).all(axis=-1)] = 0, 0, 0, -1
        self.points = np.concatenate([self.points, added], axis=1)

    def remove_points(self, labels: Collection[str]) -> None:
        gone = [index for index, label in enumerate(self.labels) if label in labels]
        for name in ("LABELS", "DESCRIPTIONS") if gone else ():
            self.section.set_texts(
                "POINT", name, [t for i, t in enumerate(self._per_point(name)) if i not in gone]
            )
        self.points = np.delete(self.points, gone, axis=1)

    def save(self, path: Path) -> None:
        section, (frames, count, _) = self.section, self.points.shape
        data = np.hstack([self.points.reshape(frames, -1), self.analogs]).astype("<f4", copy=False)
        padding = bytes(-data.nbytes % BLOCK)
        section.set_numbers("POINT", "USED", INTEGER, count)
        section.set_numbers("POINT", "DATA_START", INTEGER, 0)  # it takes room before it is known
        data_block = 2 + len(section.packed()) // BLOCK
        section.set_numbers("POINT", "DATA_START", INTEGER, data_block)
        if self.tail and (rotations := section.numbers("ROTATION", "DATA_START")):
            moved = data_block + (data.nbytes + len(padding)) // BLOCK - self.tail_block
            section.set_numbers("ROTATION", "DATA_START", INTEGER, rotations[0] + moved)
        struct.pack_into("<2BH", self.header, 0, 2, 0x50, count)
        struct.pack_into("<H", self.header, 16, data_block)
        with path.open("wb") as stream:
            stream.writelines([self.header, section.packed(), data.tobytes(), padding, self.tail])

    def _per_point(self, name: str) -> list[str]:
        """Files list fewer labels than they have points, or more."""
        texts = self.section.texts("POINT", name)
        return texts + [""] * (self.points.shape[1] - len(texts))


def _state_rates(section: Section, header: bytearray) -> None:
    """BTS gives the rates in the header alone, and ezc3d then misreads every frame."""
    samples, rate_hz = struct.unpack_from("<Hf", header, 18)
    for group, rate in (("POINT", rate_hz), ("ANALOG", samples * rate_hz)):
        if section.find(group, "RATE") is None:
            section.set_numbers(group, "RATE", FLOAT, rate)
