"""Long work, which a page starts, watches and stops."""

import contextvars
import logging
import threading
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from sensetally.app.views.plain import View
from sensetally.errors import SensetallyError, SensetallyWarning
from sensetally.plain_types import Progress

_remarks: contextvars.ContextVar[list[str]] = contextvars.ContextVar("remarks")
_running: "set[Job[Any]]" = set()
_SECONDS_TO_STOP = 10


class _Halted(BaseException):
    """As Ctrl-C is, so that nothing on its way takes it for a failure."""


class Working(View):
    stage: str
    part: float | None = None
    """Of the stage, where that is known."""


class Job[Result]:
    def __init__(self, work: Callable[[Progress], Result]) -> None:
        self.result: Result | None = None
        self.problem: str | None = None
        self.remarks: list[str] = []
        self._working, self._halt = Working("Starting"), threading.Event()
        run = contextvars.copy_context().run
        self._thread = threading.Thread(target=run, args=(self._run, work), daemon=True)
        _running.add(self)
        self._thread.start()

    @property
    def working(self) -> Working | None:
        return self._working if self._thread.is_alive() else None

    def wait(self, seconds: float) -> None:
        self._thread.join(seconds)

    def stop(self) -> None:
        """At its next report of progress."""
        self._working = Working("Stopping")
        self._halt.set()

    def _run(self, work: Callable[[Progress], Result]) -> None:
        try:
            with remarks() as self.remarks:
                self.result = work(self._progress)
        except _Halted:
            pass
        except SensetallyError as error:
            self.problem = str(error)
        except Exception:
            self.problem = "It failed. The terminal that runs sensetally says why."
            raise
        finally:
            _running.discard(self)

    def _progress(self, stage: str, done: float, total: float | None) -> None:
        if self._halt.is_set():
            raise _Halted
        self._working = Working(stage, done / total if total else None)


def stop_all() -> None:
    """A thread that is inside a library when Python exits may crash it."""
    jobs = list(_running)
    for job in jobs:
        job.stop()
    for job in jobs:
        job.wait(_SECONDS_TO_STOP)


@contextmanager
def remarks() -> Iterator[list[str]]:
    """What this thread's work says meanwhile of its input. It needs `listening_for_remarks`."""
    said: list[str] = []
    token = _remarks.set(said)
    try:
        yield said
    finally:
        _remarks.reset(token)


def _heard(message: str) -> bool:
    if (said := _remarks.get(None)) is not None and message not in said:
        said.append(message)
    return said is not None


class _Listener(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        _heard(record.getMessage())


@contextmanager
def listening_for_remarks() -> Iterator[None]:
    logger, listener, show = logging.getLogger("sensetally"), _Listener(), warnings.showwarning
    level = logger.level

    def shown(message: Warning | str, category: type[Warning], *rest: Any, **more: Any) -> None:
        if not (category is SensetallyWarning and _heard(str(message))):
            show(message, category, *rest, **more)

    with warnings.catch_warnings(action="always", category=SensetallyWarning):
        warnings.showwarning = shown
        logger.setLevel(min(level or logging.INFO, logging.INFO))
        logger.addHandler(listener)
        try:
            yield
        finally:
            logger.removeHandler(listener)
            logger.setLevel(level)
