"""The trial file: a zip archive of one JSON document and a .npy file for each array."""

import contextlib
import io
import json
import re
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.lib import format as npy
from numpy.typing import NDArray

from gaitplug import InputError, Trial
from gaitplug.inputs.conditions import CONDITION_STATED
from gaitplug_trialfile import MANIFEST
from gaitplug_trialfile.fields import UnknownFieldError, decode, encode

VERSION = 2  # in version 1, notes have only a kind and a text
MAX_BYTES = 2_000_000_000  # unpacked
MAX_MANIFEST_BYTES = 50_000_000
MAX_ARRAYS = 50_000
_UPGRADE = "Upgrade gaitplug to open it."
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    ValueError,
    TypeError,
    AttributeError,
    RuntimeError,
)


def write_trial(trial: Trial, path: Path) -> None:
    arrays: dict[str, NDArray[Any]] = {}

    def store(array: NDArray[Any]) -> str:
        arrays[name := f"arrays/{len(arrays)}.npy"] = array
        return name

    manifest = json.dumps({"version": VERSION, "trial": encode(trial, Trial, store)}, default=_plain).encode()
    _check_size(trial.name, len(manifest), [array.nbytes + 128 for array in arrays.values()])
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        with archive.open(MANIFEST, "w") as stream:
            stream.write(manifest)
        for name, array in arrays.items():
            with archive.open(name, "w") as stream:
                npy.write_array(stream, np.ascontiguousarray(array), version=(1, 0), allow_pickle=False)


def name_in(path: Path) -> str:
    """The trial's name. A file that cannot be opened goes by its own, and is refused when it is read."""
    with contextlib.suppress(InputError), _opened(path) as (_, data):
        return str(data["name"])
    return path.stem


def read_trial(path: Path) -> Trial:
    with _opened(path) as (archive, data):
        unread = {member.filename: member for member in archive.infolist()}  # so none is unpacked twice
        return decode(data, Trial, lambda name: _array(_content(archive, unread.pop(name))))


@contextlib.contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, Any]]:
    try:
        with zipfile.ZipFile(path) as archive:
            member = archive.getinfo(MANIFEST)
            _check_size(path, member.file_size, [m.file_size for m in archive.infolist() if m is not member])
            manifest = json.loads(_content(archive, member))
            if (version := manifest["version"]) > VERSION:
                cause = f"is a trial file of version {version}, and this gaitplug reads up to {VERSION}"
                raise InputError(path, cause, _UPGRADE)
            yield archive, _coded(manifest["trial"]) if version == 1 else manifest["trial"]
    except UnknownFieldError as error:
        raise InputError(path, f"is from a later gaitplug: it holds {str(error)!a}", _UPGRADE) from None
    except _DAMAGE as error:
        cause = f"is not a trial file, or is damaged or cut short ({ascii(str(error))[1:-1][:120]})"
        raise InputError(path, cause, "Copy it again, or export it again.") from None


def _coded(trial: Any) -> Any:
    """A trial of version 1, with the note that anonymising must recognise."""
    for note in trial.get("history", ()):
        if stated := re.fullmatch(
            r"The condition, (?P<condition>.*), is from (?P<origin>.*)\.", note["text"]
        ):
            note |= {"code": CONDITION_STATED.code, "values": stated.groupdict()}
    return trial | ({"static": _coded(trial["static"])} if trial.get("static") else {})


def _check_size(file: Path | str, manifest_bytes: int, array_bytes: list[int]) -> None:
    if manifest_bytes > MAX_MANIFEST_BYTES or sum(array_bytes) > MAX_BYTES or len(array_bytes) > MAX_ARRAYS:
        limits = (
            f"{MAX_BYTES // 10**9} GB in {MAX_ARRAYS:,} arrays and {MAX_MANIFEST_BYTES // 10**6} MB of text"
        )
        raise InputError(file, f"holds more than a trial file may: {limits}", "Export shorter pieces.")


def _content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> bytes:
    """No more than the size that was checked, which zipfile ensures for these two methods alone."""
    if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("an unknown compression")
    with archive.open(member) as stream:
        return stream.read(member.file_size)


def _array(content: bytes) -> NDArray[Any]:
    """`numpy.load` would allocate whatever the header claims."""
    stream = io.BytesIO(content)
    npy.read_magic(stream)
    shape, by_column, dtype = npy.read_array_header_1_0(stream)
    if dtype.kind not in "fiub":
        raise ValueError("an array of something other than numbers")
    flat = np.frombuffer(content, dtype, offset=stream.tell())
    return flat.reshape(shape, order="F" if by_column else "C").astype(dtype.newbyteorder("="), order="C")


def _plain(value: Any) -> Any:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    if isinstance(value, Mapping):
        return dict(value)
    raise TypeError(f"{type(value).__name__} is not JSON data")
