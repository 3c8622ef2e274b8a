"""Prints a page to PDF with the Chrome, Edge or Chromium on this computer, cut off from the network."""

import os
import shutil
import subprocess
import tempfile
from pathlib import Path

from gaitplug.errors import InputError

__all__ = ["browser", "of_page"]

COMMANDS = ("chromium", "chromium-browser", "google-chrome", "microsoft-edge", "chrome", "msedge")
PLACES = (
    "$PROGRAMFILES/Google/Chrome/Application/chrome.exe",
    "${PROGRAMFILES(X86)}/Microsoft/Edge/Application/msedge.exe",
    "$PROGRAMFILES/Microsoft/Edge/Application/msedge.exe",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "/Applications/Microsoft Edge.app/Contents/MacOS/Microsoft Edge",
)
FLAGS = (
    "--headless",
    "--disable-gpu",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-breakpad",
    "--disable-sync",
    "--no-proxy-server",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-pdf-header-footer",
    "--virtual-time-budget=20000",
)
TIME_LIMIT_S = 180
BY_HAND = "Or open report.html in any browser and print it."


def browser() -> str:
    """The path of the browser that prints, or `InputError` if there is none."""
    named = os.environ.get("GAITPLUG_BROWSER")
    for candidate in [named] if named else [*COMMANDS, *map(os.path.expandvars, PLACES)]:
        if found := shutil.which(candidate):
            return found
    remedy = f"Install one, or give its path in GAITPLUG_BROWSER. {BY_HAND}"
    raise InputError("report.pdf", "needs Chrome, Edge or Chromium, and none was found", remedy)


def of_page(html: str) -> bytes:
    """An HTML page as the bytes of a PDF."""
    # Chromium refuses to start as root with its sandbox.
    unguarded = ["--no-sandbox"] if hasattr(os, "geteuid") and os.geteuid() == 0 else []
    with tempfile.TemporaryDirectory(prefix="gaitplug-", ignore_cleanup_errors=True) as scratch:
        page, pdf = Path(scratch, "report.html"), Path(scratch, "report.pdf")
        page.write_text(html, encoding="utf-8", errors="replace")
        files = [f"--user-data-dir={Path(scratch, 'profile')}", f"--print-to-pdf={pdf}", page.as_uri()]
        try:
            subprocess.run(
                [browser(), *FLAGS, *unguarded, *files], capture_output=True, timeout=TIME_LIMIT_S, check=True
            )
            return pdf.read_bytes()
        except (subprocess.SubprocessError, FileNotFoundError) as error:
            cause = f"could not be printed by {browser()} ({type(error).__name__})"
            raise InputError(
                "report.pdf", cause, f"Give another browser in GAITPLUG_BROWSER. {BY_HAND}"
            ) from error
