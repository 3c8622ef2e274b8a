"""Where the benchmarks find the public recordings, which are not part of the project."""

import os
import tarfile
from pathlib import Path

import platformdirs
from filelock import FileLock

from gaitplug.system.files import staged

DATA = Path(os.environ.get("GAITPLUG_DATA", Path(__file__).parents[2] / "shared" / "data"))
SCRATCH = platformdirs.user_cache_path("gaitplug-benchmarks")


def unpacked(archive: str) -> Path:
    """The folder that an archive under DATA unpacks to."""
    name = Path(archive).name.split(".")[0]
    SCRATCH.mkdir(parents=True, exist_ok=True)
    with FileLock(SCRATCH / f"{name}.lock"):  # test workers ask at once, and a folder cannot replace another
        if not (SCRATCH / name).exists():
            with staged(SCRATCH) as scratch, tarfile.open(DATA / archive) as tar:
                tar.extractall(scratch / name, filter="data")
    return SCRATCH / name
