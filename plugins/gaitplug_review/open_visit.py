"""A visit that is being worked on: its trials, its present result, and what can be undone."""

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
from gaitplug_review import messages, read_guard
from gaitplug_review.allowed_paths import AllowedPaths
from gaitplug_review.trial_review import TrialReview
from gaitplug_review.visits import Visit

_network_lock = threading.Lock()  # a pose network uses every core


class Closed(BaseException):
    """Ends the reading of a visit that was closed. Readers catch every `Exception`."""


class Change(NamedTuple):
    review: TrialReview | None  # None for the floor
    content: Json  # its corrections; or the floor file's `text`, if there is one


class OpenVisit:
    """Reads on a thread of its own. Once it is no longer `working`, hold `lock` to use it."""

    def __init__(self, visit: Visit, allowed: AllowedPaths, host: Host) -> None:
        self.visit, self._allowed, self.host = visit, allowed, host
        self.lock = threading.RLock()
        self.reviews: list[TrialReview] = []
        self.result: Result | None = None
        self.errors: list[str] = []
        self.revision = ""  # changes with the result
        self.progress: list[Json] = []  # the outermost task first
        self.undone: list[Change] = []
        self.done: list[Change] = []  # each is what stood before
        self._unread = Log()
        self._reviews: dict[Recording | None, TrialReview] = {}
        self._closed = False
        self.working = True
        self._thread = threading.Thread(target=self._open, daemon=True)
        self._thread.start()

    @property
    def context(self) -> Context:
        return self.visit.context(self.host, self._track)

    @property
    def walks(self) -> list[TrialReview]:
        return [review for review in self.reviews if not review.trial.is_static]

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
        review, content = change
        if review is None:
            before = self._set_floor(content)
        else:
            self._allowed.checked(review.recording.path)
            before = review.corrections
            try:
                review.use(content, self.context)
                corrections_file.save(review.as_read, content)
            except Exception:
                review.use(before, self.context)
                self._analyse()
                raise
        self._analyse(afresh=review is None)
        return Change(review, before)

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
                paths = [self._allowed.checked(path) for path in self.visit.paths]
                loaded = inputs.read_all(paths, self.context, self._unread, self._find, self._read)
                self.reviews = [self._reviews[one.recording] for one in loaded]
                self._analyse()
        except Exception as error:  # noqa: BLE001 - it is shown, and the app goes on
            self.errors = [messages.of(error)]
        finally:
            self.working = False

    def _find(self, path: Path, context: Context) -> list[Recording]:
        with read_guard.confined_to(self._allowed):
            return inputs.find(path, context)

    def _read(self, recording: Recording, context: Context) -> Trial:
        # A video's reader opens nothing beside it, but it does need its network's files.
        is_video = isinstance(recording.source, VideoSource)
        with _network_lock if is_video else read_guard.confined_to(self._allowed):
            self._reviews[recording] = TrialReview(recording, context)
        return self._reviews[recording].trial

    def _analyse(self, *, afresh: bool = False) -> None:
        for review in self.reviews if afresh else ():
            review.forget()
        context, log = self.context, Log([*self._unread.failures], [*self._unread.warnings])
        session = Session(context, log, job_for=lambda walk: self._reviews[walk.recording].analysed)
        self.result, self.revision = None, secrets.token_hex(4)
        loaded = [Loaded(review.trial, context, review.recording) for review in self.reviews]
        last: list[Exception] = []
        try:
            self.result = session.run(loaded) if loaded else None
        except (InputError, OptionError) as error:
            last = [error] if any(review.analysis for review in self.reviews) or not log.failures else []
        self.errors = [messages.of(error) for error in (*log.failures, *last)]
        if self.result:
            self.result.save(self.visit.result.parent, report=False)
        elif self.reviews:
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
