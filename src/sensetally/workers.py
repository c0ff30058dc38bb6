"""Maps tasks over processes or a Dask cluster, in order, with only a few under way at a time."""

import os
import signal
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import BrokenExecutor, Future
from itertools import chain, islice
from threading import Thread
from typing import Any, Self

import loky
from threadpoolctl import ThreadpoolController

from sensetally.cluster import Cluster
from sensetally.errors import ResourceError, check_at_least

_ONE_THREAD = dict.fromkeys(("OPENBLAS_NUM_THREADS", "OMP_NUM_THREADS", "MKL_NUM_THREADS"), "1")
_IDLE_SECONDS = 120
_TASKS_A_WORKER = 3
_TASKS_WORTH_PROCESSES = 3


class Workers:
    """Processes start when there is first enough to do, so a small job answers at once."""

    def __init__(self, count: int | None, cluster: str | None = None) -> None:
        check_at_least("--workers", count, 1)
        self.count: int = count or loky.cpu_count()
        self._pool: Any = None
        self._address = cluster
        self._cluster: Cluster | None = None

    def __enter__(self) -> Self:
        if self._address:
            self._pool = self._cluster = Cluster(self._address)
        return self

    def __exit__(self, *_: object) -> None:
        if self._cluster:
            self._cluster.close()
        elif self._pool:
            self._pool.shutdown(kill_workers=True)

    def map[Result](
        self,
        function: Callable[..., Result],
        tasks: Iterable[tuple[Any, ...]],
        *,
        small: bool | None = None,
    ) -> Iterator[Result]:
        """Tasks are drawn as late as possible, so they may depend on earlier results. Say whether
        the job is `small` to keep them from being drawn early to find out."""
        tasks = iter(tasks)
        if small is None:
            head = list(islice(tasks, _TASKS_WORTH_PROCESSES))
            small, tasks = len(head) < _TASKS_WORTH_PROCESSES, chain(head, tasks)
        if not self._cluster and (small or self.count == 1):
            threads = ThreadpoolController()
            for task in tasks:
                with threads.limit(limits=1):
                    result = function(*task)
                yield result
            return
        try:
            yield from self._map_in_pool(function, tasks)
        except BrokenExecutor as error:
            raise ResourceError(
                "A worker process was killed, most likely for lack of memory. Try fewer --workers."
            ) from error
        except ImportError as error:  # A worker on another machine lacks something.
            raise ResourceError(str(error)) from error
        except Exception as error:
            if not type(error).__module__.startswith(("distributed", "concurrent")):
                raise
            raise ResourceError(
                f"The cluster failed: {error!r}. Give the same command again to go on."
            ) from error

    def _map_in_pool[Result](
        self, function: Callable[..., Result], tasks: Iterator[tuple[Any, ...]]
    ) -> Iterator[Result]:
        self._pool = self._pool or loky.ProcessPoolExecutor(
            self.count, env=_ONE_THREAD, initializer=_follow_parent, timeout=_IDLE_SECONDS
        )
        if self._cluster:  # Workers come and go.
            self.count = self._cluster.threads
        running: deque[Future[Result]] = deque()
        for task in tasks:
            running.append(self._pool.submit(function, *task))
            while len(running) >= _TASKS_A_WORKER * self.count:
                yield running.popleft().result()
        while running:
            yield running.popleft().result()


def _follow_parent() -> None:
    """Ctrl-C reaches every process, and the parent alone answers it. If the parent is killed, a
    worker could wait for ever to hand in its result."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)

    def watch(parent: int) -> None:
        while os.getppid() == parent:
            time.sleep(1)
        os._exit(1)

    Thread(target=watch, args=(os.getppid(),), daemon=True).start()
