"""A session's files, on disk or in its zip. Nothing is ever extracted to disk."""

import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path, PurePosixPath

from gaitplug import InputError

MAX_ZIP_ENTRIES = 100_000
MAX_ZIP_BYTES = 4_000_000_000  # of all markers and angles together, unpacked
MAX_FILE_BYTES = 200_000_000  # half an hour of markers at 60 Hz
MAX_RATIO = 200  # numbers in text pack to a third or a quarter
SUFFIXES = (".trc", ".mot", ".yaml")
_DOWNLOAD = "Download the session again, or unpack it and give its folder."
MARKERS, OPENSIM, MONOCULAR_OPENSIM = "MarkerData", "OpenSimData", "OpenSim"
# What `zipfile` raises on damage. Only its calls may lie within a handler of these.
_ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError)


@dataclass(frozen=True)
class Entry:
    file: Path
    member: str = ""  # its name, if `file` is a zip

    @property
    def path(self) -> Path:
        """For messages."""
        return self.file / self.member.replace("\\", "/").lstrip("/")

    def read_bytes(self) -> bytes:
        if not self.member:
            self._check_size(self.file.stat().st_size)
            return self.file.read_bytes()
        try:
            with zipfile.ZipFile(self.file) as archive:
                info = archive.getinfo(self.member)
                self._check_size(info.file_size)
                self._check_packing(info)
                with archive.open(info) as stream:
                    return stream.read(info.file_size)  # a member that understates its size fails its CRC
        except _ZIP_ERRORS as error:
            cause = "is damaged or needs a password"
            raise InputError(self.path, cause, _DOWNLOAD) from error

    def _check_size(self, size: int) -> None:
        if size > MAX_FILE_BYTES:
            raise InputError(self.path, f"is larger than {MAX_FILE_BYTES // 10**6} MB", "Split the trial.")

    def _check_packing(self, info: zipfile.ZipInfo) -> None:
        # Python puts no bound on what the other methods unpack to.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise InputError(self.path, "is packed by a method that OpenCap does not use", _DOWNLOAD)
        if info.file_size > max(MAX_RATIO * info.compress_size, 1_000_000):
            raise InputError(self.path, f"unpacks to over {MAX_RATIO} times its size", _DOWNLOAD)


def in_zip(path: Path) -> dict[PurePosixPath, Entry]:
    """The members that could be a session's; none if this is no zip."""
    try:
        with zipfile.ZipFile(path) as archive:
            members = archive.infolist()
    except _ZIP_ERRORS:
        if path.name.startswith("OpenCapData"):
            raise InputError(path, "is damaged or cut short", "Download the session again.") from None
        return {}
    named = {PurePosixPath(info.filename.replace("\\", "/")): info for info in members}
    wanted = {name: info for name, info in named.items() if is_wanted(name)}
    if any(MARKERS in name.parts for name in wanted) and (
        len(members) > MAX_ZIP_ENTRIES or sum(info.file_size for info in wanted.values()) > MAX_ZIP_BYTES
    ):
        cause = f"holds over {MAX_ZIP_ENTRIES:,} files or {MAX_ZIP_BYTES // 10**9} GB of markers and angles"
        raise InputError(path, cause, "Give one session at a time.")
    return {name: Entry(path, info.filename) for name, info in wanted.items()}


def in_folder(session: Path) -> dict[PurePosixPath, Entry]:
    places = [session / MARKERS, session / OPENSIM]
    if places[0].is_dir():  # any lab may have a folder of this name
        places.append(session / MONOCULAR_OPENSIM / "IK")
    paths = [session / "sessionMetadata.yaml", *(path for place in places for path in place.rglob("*"))]
    named = {PurePosixPath(path.relative_to(session).as_posix()): path for path in paths}
    return {name: Entry(path) for name, path in named.items() if is_wanted(name) and path.is_file()}


def is_wanted(name: PurePosixPath) -> bool:
    hidden = any(part.startswith(".") or part == "__MACOSX" for part in name.parts)
    return name.suffix.lower() in SUFFIXES and not hidden
