"""A C3D parameter section as records that can be changed and written back (c3d.org, "The C3D File Format").

ezc3d's writer builds the section anew from what it understood. Here, a record that is not changed keeps its
name, type, shape, bytes, description and lock.
"""

import itertools
import math
import struct
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from numpy.typing import ArrayLike

from gaitplug_c3d.layout import BLOCK, INTEL, from_dec

TEXT, BYTE, INTEGER, FLOAT = -1, 1, 2, 4
_DTYPES = {BYTE: "u1", INTEGER: "<i2", FLOAT: "<f4"}
_MOST = 255  # entries along one dimension, and blocks in the section
_MOST_GROUPS = 127


class FullError(ValueError):
    """There is more to write than the C3D format can hold."""


@dataclass(frozen=True)
class Record:
    """A parameter, or, without a `kind`, the heading of a group."""

    group: int
    name: bytes
    kind: int | None = None
    shape: tuple[int, ...] = ()
    data: bytes = b""
    description: bytes = b""
    locked: bool = False

    def packed(self) -> bytes:
        body = bytes([len(self.description)]) + self.description
        if self.kind is not None:
            body = struct.pack("bB", self.kind, len(self.shape)) + bytes(self.shape) + self.data + body
        length = -len(self.name) if self.locked else len(self.name)
        group = -self.group if self.kind is None else self.group
        return struct.pack("bb", length, group) + self.name + struct.pack("<H", len(body) + 2) + body


@dataclass
class Section:
    """Lists of more than 255 entries run on into `LABELS2` and so on, in reading and in writing."""

    records: list[Record] = field(default_factory=list)

    @classmethod
    def parse(cls, raw: bytes, is_dec: bool) -> Self:
        records, at = [], 4
        while at + 4 < len(raw) and raw[at]:
            record, at = _parse_record(raw, at)
            if is_dec and record.kind == FLOAT:
                record = replace(record, data=from_dec(np.frombuffer(record.data, "<i2")).tobytes())
            records.append(record)
        return cls(records)

    def packed(self) -> bytes:
        body = b"".join(record.packed() for record in self.records)
        blocks = (4 + len(body) + 4) // BLOCK + 1  # zeros end the list
        if blocks > _MOST:
            raise FullError(f"its parameters and events would fill over {_MOST} blocks")
        return (bytes([1, 0x50, blocks, INTEL]) + body).ljust(blocks * BLOCK, b"\0")

    def group(self, name: str) -> int | None:
        return next(iter(self.groups(name)), None)

    def groups(self, name: str) -> list[int]:
        """Nexus may write `PROCESSING` twice."""
        return [r.group for r in self.records if r.kind is None and _is(r, name)]

    def find(self, group: str, name: str) -> Record | None:
        number = self.group(group)
        return next((r for r in self.records if r.kind and r.group == number and _is(r, name)), None)

    def texts(self, group: str, name: str) -> list[str]:
        """Bytes that are not UTF-8 come back as they were when these are written."""
        return [
            part.data[i * width : (i + 1) * width].rstrip(b" \0").decode(errors="surrogateescape")
            for part in self._parts(group, name)
            if part.kind == TEXT
            for width in [part.shape[0] if part.shape else 1]
            for i in range(math.prod(part.shape[1:]))
        ]

    def numbers(self, group: str, name: str) -> list[float]:
        parts = [part for part in self._parts(group, name) if part.kind in _DTYPES]
        return [float(v) for part in parts for v in np.frombuffer(part.data, _DTYPES[part.kind or 0])]

    def set_text(self, group: str, name: str, text: str) -> None:
        data = text.encode(errors="surrogateescape")[:_MOST]
        self._set(group, name, TEXT, [((len(data),), data)])

    def set_texts(self, group: str, name: str, texts: Sequence[str]) -> None:
        encoded = [text.encode(errors="surrogateescape")[:_MOST] for text in texts]
        width = max([1, *map(len, encoded)])
        step = min(_MOST, 30_000 // width)  # a record's length is a signed word
        runs = [encoded[i : i + step] for i in range(0, len(encoded) or 1, step)]
        parts = [((width, len(run)), b"".join(text.ljust(width) for text in run)) for run in runs]
        self._set(group, name, TEXT, parts)

    def set_numbers(self, group: str, name: str, kind: int, values: ArrayLike) -> None:
        """A number, a list, or a list of rows. Integers above 32767 wrap around, as C3D has it."""
        array = np.asarray(values).astype(float if kind == FLOAT else np.int64).astype(_DTYPES[kind])
        runs = [array[i : i + _MOST] for i in range(0, len(array) or 1, _MOST)] if array.ndim else [array]
        self._set(group, name, kind, [(run.shape[::-1], run.tobytes()) for run in runs])

    def copy_group(self, name: str, copy_name: str) -> None:
        old, new = self.group(name), self._ensure(copy_name)
        self.records += [replace(r, group=new) for r in self.records if r.kind and r.group == old]

    def _parts(self, group: str, name: str) -> list[Record]:
        found = (self.find(group, _part_name(name, i)) for i in itertools.count())
        return [part for part in itertools.takewhile(bool, found) if part]

    def _set(self, group: str, name: str, kind: int, parts: Sequence[tuple[tuple[int, ...], bytes]]) -> None:
        number = self._ensure(group)
        for surplus in self._parts(group, name)[len(parts) :]:
            self.records.remove(surplus)
        for i, (shape, data) in enumerate(parts):
            if old := self.find(group, _part_name(name, i)):
                self.records[self.records.index(old)] = replace(old, kind=kind, shape=shape, data=data)
            else:
                self.records.append(Record(number, _part_name(name, i).encode(), kind, shape, data))

    def _ensure(self, group: str) -> int:
        if (number := self.group(group)) is None:
            free = set(range(1, _MOST_GROUPS + 1)) - {record.group for record in self.records}
            if not free:
                raise FullError(f"it would have over {_MOST_GROUPS} parameter groups")
            self.records.append(Record(number := min(free), group.encode()))
        return number


def _is(record: Record, name: str) -> bool:
    return record.name.strip(b" \0").upper() == name.upper().encode()


def _part_name(name: str, index: int) -> str:
    return f"{name}{index + 1}" if index else name


def _parse_record(raw: bytes, at: int) -> tuple[Record, int]:
    """The record, and where the next one starts."""
    length, group = struct.unpack_from("bb", raw, at)
    link = at + 2 + abs(length)
    name, (offset,), at = raw[at + 2 : link], struct.unpack_from("<H", raw, link), link + 2
    record = Record(abs(group), name, locked=length < 0)
    if group > 0:
        kind, dimensions = struct.unpack_from("bB", raw, at)
        start = at + 2 + dimensions
        shape = tuple(raw[at + 2 : start])
        at = start + abs(kind) * math.prod(shape)
        record = replace(record, kind=kind, shape=shape, data=raw[start:at])
    return replace(record, description=raw[at + 1 : at + 1 + raw[at]]), link + offset if offset else len(raw)
