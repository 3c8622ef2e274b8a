"""A visit that is being worked on: its takes, its present result, and what can be undone."""

import dataclasses
import secrets
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from gaitplug import inputs
from gaitplug.context import Context
from gaitplug.errors import InputError, OptionError
from gaitplug.host import Host
from gaitplug.inputs import Loaded, Log, Recording, corrections_file
from gaitplug.session import Result, Session
from gaitplug.system import files
from gaitplug.trial import Json, Trial
from gaitplug.video import VideoSource
from gaitplug_review import fence, messages
from gaitplug_review.places import Places
from gaitplug_review.takes import Take
from gaitplug_review.visits import Visit

_one_network = threading.Lock()  # a pose network uses every core


class Closed(BaseException):
    """Ends the reading of a visit that was closed. Readers catch every `Exception`."""


class Change(NamedTuple):
    take: Take | None  # None for the floor
    content: Json  # its corrections; or the floor file's `text`, if there is one


class Opened:
    """Reads on a thread of its own. Once it is no longer `working`, hold `lock` to use it."""

    def __init__(self, visit: Visit, places: Places, host: Host) -> None:
        self.visit, self._places, self.host = visit, places, host
        self.lock = threading.RLock()
        self.takes: list[Take] = []
        self.result: Result | None = None
        self.errors: list[str] = []
        self.revision = ""  # changes with the result
        self.progress: list[Json] = []  # the outermost task first
        self.undone: list[Change] = []
        self.done: list[Change] = []  # each is what stood before
        self._unread = Log()
        self._takes: dict[Recording | None, Take] = {}
        self._closed = False
        self.working = True
        self._thread = threading.Thread(target=self._open, daemon=True)
        self._thread.start()

    @property
    def context(self) -> Context:
        return self.visit.context(self.host, self._track)

    @property
    def walks(self) -> list[Take]:
        return [take for take in self.takes if not take.trial.is_static]

    def close(self) -> None:
        self._closed = True
        self._thread.join(timeout=10)

    def change(self, change: Change) -> None:
        self.done.append(self._applied(change))
        self.undone.clear()

    def step(self, *, back: bool) -> None:
        """Undo or redo."""
        source, target = (self.done, self.undone) if back else (self.undone, self.done)
        if source:
            target.append(self._applied(source[-1]))
            source.pop()

    def relabel(self, options: Json) -> None:
        """For options that do not bear on the reading."""
        self.visit = dataclasses.replace(self.visit, options=options)
        self._analyse(afresh=True)

    def discard_result(self) -> None:
        """Saved numbers must never contradict the visit's corrections or options."""
        shutil.rmtree(self.visit.result.parent, ignore_errors=True)

    def _applied(self, change: Change) -> Change:
        """Keeps the change even if it leaves nothing to analyse, and returns the one that takes it back."""
        take, content = change
        if take is None:
            before = self._set_floor(content)
        else:
            self._places.checked(take.recording.path)
            before = take.corrections
            try:
                take.use(content, self.context)
                corrections_file.save(take.as_read, content)
            except Exception:
                take.use(before, self.context)
                self._analyse()
                raise
        self._analyse(afresh=take is None)
        return Change(take, before)

    def _set_floor(self, content: Json) -> Json:
        path = self.visit.floor
        before = {"text": files.read_text(path)} if path.exists() else {}
        if content:
            with files.staged(path.parent) as scratch:
                (scratch / path.name).write_text(content["text"], encoding="utf-8")
        else:
            path.unlink(missing_ok=True)
        return before

    def _open(self) -> None:
        try:
            with suppress(Closed):
                paths = [self._places.checked(path) for path in self.visit.paths]
                loaded = inputs.read_all(paths, self.context, self._unread, self._find, self._read)
                self.takes = [self._takes[one.recording] for one in loaded]
                self._analyse()
        except Exception as error:  # noqa: BLE001 - it is shown, and the app goes on
            self.errors = [messages.of(error)]
        finally:
            self.working = False

    def _find(self, path: Path, context: Context) -> list[Recording]:
        with fence.around(self._places):
            return inputs.find(path, context)

    def _read(self, recording: Recording, context: Context) -> Trial:
        # A video's reader opens nothing beside it, but it does need its network's files.
        with _one_network if isinstance(recording.source, VideoSource) else fence.around(self._places):
            self._takes[recording] = Take(recording, context)
        return self._takes[recording].trial

    def _analyse(self, *, afresh: bool = False) -> None:
        for take in self.takes if afresh else ():
            take.forget()
        context, log = self.context, Log([*self._unread.failures], [*self._unread.warnings])
        session = Session(context, log, job_for=lambda walk: self._takes[walk.recording].analysed)
        self.result, self.revision = None, secrets.token_hex(4)
        loaded = [Loaded(take.trial, context, take.recording) for take in self.takes]
        last: list[Exception] = []
        try:
            self.result = session.run(loaded) if loaded else None
        except (InputError, OptionError) as error:
            last = [error] if any(take.analysis for take in self.takes) or not log.failures else []
        self.errors = [messages.of(error) for error in (*log.failures, *last)]
        if self.result:
            self.result.save(self.visit.result.parent, report=False)
        elif self.takes:
            self.discard_result()

    @contextmanager
    def _track(self, description: str, total: int | None) -> Iterator[Callable[[int], None]]:
        task: Json = {"text": description, "done": 0, "total": total}

        def advance(steps: int) -> None:
            if self._closed and self.working:
                raise Closed
            task["done"] += steps

        self.progress = [*self.progress, task]
        try:
            yield advance
        finally:
            self.progress = self.progress[:-1]
