"""What this computer offers: cores, and a folder to cache in."""

import os
from pathlib import Path

import platformdirs

__all__ = ["cache_folder", "cores"]

MAX_CORES = 8


def cores() -> int:
    """How many cores one video may use."""
    return min(usable_cores(), MAX_CORES)


def usable_cores() -> int:
    """How many cores this process may run on."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def cache_folder() -> Path:
    """Where to keep what can be made again: `GAITPLUG_CACHE`, or else the user's cache folder."""
    return Path(os.environ.get("GAITPLUG_CACHE") or platformdirs.user_cache_path("gaitplug", appauthor=False))
