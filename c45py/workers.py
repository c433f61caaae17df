"""The threads of one job, and the flag that stops them."""

__lazy_modules__ = ["concurrent.futures"]

import contextlib
import itertools
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Future, ThreadPoolExecutor
from types import TracebackType
from typing import Any, NamedTuple, Self

# Called with what is being done, how many steps of it are complete, and how many there are.
type Progress = Callable[[str, int, int], None]

LEAST_ROWS_PER_PART = 16384
MOST_ROWS_PER_PART = 262144  # so that a stop is noticed soon
FEW_CELLS = 100_000  # their work is over before a thread would have paid for its waking
ROOM_FOR_A_THREAD = 40 << 20  # bytes; so many are mapped but never touched


class Stopped(Exception):
    """The job was stopped from elsewhere, so this part of it has no result."""


class Jobs[Result](NamedTuple):
    """Numbered, independent jobs that may run in other processes, so `run` and its results pickle.

    `receive` is given each result here, in any order and on any thread, and keeps what it needs.
    """

    stage: str
    n_jobs: int
    run: Callable[[int, Workers], Result]
    receive: Callable[[int, Result, Workers], object]
    n_alike: int = 0  # if they are of several kinds, how many there are of each


def _ignore_progress(stage: str, done: int, total: int) -> None:
    pass


def _ranges(size: int, parts: int) -> list[tuple[int, int]]:
    return list(itertools.pairwise(size * part // parts for part in range(parts + 1)))


class _StopFlag:
    """Shared by the workers of one job. It is lowered once the stopped job has wound down."""

    def __init__(self) -> None:
        self.byte = bytearray(1)
        self._n_running, self._lock = 0, threading.Lock()

    def __enter__(self) -> None:
        with self._lock:
            self._n_running += 1

    def __exit__(self, kind: type | None, *details: object) -> None:
        with self._lock:
            self._n_running -= 1
            if kind and not self._n_running:
                self.byte[0] = 0


class Workers:
    """Runs kernels on a pool, which leaves the main thread free to take signals.

    Kernels poll `stop[0]`. A failure, an interrupt or `cancel` sets it, which ends the call in
    progress. The workers can then be used again.
    """

    def __init__(self, count: int = 1, progress: Progress = _ignore_progress) -> None:
        self.count = count
        self.progress = progress
        self._flag = _StopFlag()
        self._is_alone = False
        self._pool: ThreadPoolExecutor | None = None  # a small run never needs it

    def __enter__(self) -> Self:
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._close()

    @property
    def stop(self) -> bytearray:
        return self._flag.byte

    def cancel(self) -> None:
        """From any thread. The call in progress, or else the next, raises Stopped."""
        self.stop[0] = 1

    def _close(self) -> None:
        if self._pool:
            self._pool.shutdown()
            self._pool = None

    def _submit[Result](self, function: Callable[..., Result], *arguments: Any) -> Future[Result]:
        if self._pool is None:
            self._pool = ThreadPoolExecutor(self.count)
        # Python would wait for ever for a new thread that had no room for its first frame.
        bytes(ROOM_FOR_A_THREAD)
        try:
            return self._pool.submit(function, *arguments)
        except RuntimeError as failure:  # no room for another thread
            raise MemoryError from failure

    def alone(self) -> Workers:
        """Workers that use only the calling thread, and stop when these do."""
        single = Workers()
        single._flag, single._is_alone = self._flag, True
        return single

    def for_cells(self, n_cells: int) -> Workers:
        """Workers fit for a table of this size."""
        return self.alone() if n_cells <= FEW_CELLS else self

    def run[Result](self, function: Callable[[], Result]) -> Result:
        return self.map(lambda call: call(), [function])[0]

    @contextlib.contextmanager
    def meanwhile(self, function: Callable[[], object]) -> Iterator[None]:
        """Call it on a spare thread while the block runs, or else first."""
        if self.count == 1:
            function()
            yield
            return
        future = self._submit(function)
        try:
            yield
        finally:
            future.result()

    def share[Item, Result](
        self, function: Callable[[Item, Workers], Result], items: Sequence[Item], stage: str = ""
    ) -> list[Result]:
        """Run independent jobs side by side, each with its own share of the threads."""
        finished = itertools.count(1)
        alone = self.alone()

        def run(item: Item) -> Result:
            if self.count < 2 * len(items):
                result = function(item, alone)
            else:
                with Workers(self.count // len(items)) as threads:
                    threads._flag = self._flag
                    result = function(item, threads)
            if stage:
                self.progress(stage, next(finished), len(items))
            return result

        if stage:
            self.progress(stage, 0, len(items))
        return self.map(run, items)

    def execute[Result](self, jobs: Jobs[Result]) -> None:
        """Start them in order, each as soon as there is room. A cluster overrides only this."""
        waiting, finished = iter(range(jobs.n_jobs)), itertools.count(1)

        def work(lane: int, threads: Workers) -> None:
            for number in waiting:
                if self.stop[0]:
                    break
                jobs.receive(number, jobs.run(number, threads), threads)
                self.progress(jobs.stage, next(finished), jobs.n_jobs)

        self.progress(jobs.stage, 0, jobs.n_jobs)
        # One kind may take nearly all the time, so it alone must be able to fill the threads.
        n_alike = jobs.n_alike or jobs.n_jobs
        self.share(work, range(n_alike if self.count >= 2 * n_alike else self.count))

    def execute_all[Result](
        self, stage: str, n_jobs: int, run: Callable[[int, Workers], Result], n_alike: int = 0
    ) -> list[Result]:
        """For results that can all be kept."""
        found: dict[int, Result] = {}
        self.execute(Jobs(stage, n_jobs, run, lambda n, it, _: found.setdefault(n, it), n_alike))
        return [found[number] for number in range(n_jobs)]

    def stream[Item, Result](
        self, function: Callable[[Item, Workers], Result], items: Iterable[Item], ahead: int
    ) -> Iterator[Result]:
        """Results in order, while up to `ahead` later items are being worked on."""
        if self._is_alone:
            yield from (function(item, self) for item in items)
            return
        pending: deque[tuple[Future[Result], Workers]] = deque()
        try:
            for item in items:
                threads = self.alone()
                threads._flag = _StopFlag()  # its own, so that its failure spares earlier items
                pending.append((self._submit(function, item, threads), threads))
                if len(pending) > ahead:
                    yield pending[0][0].result()
                    pending.popleft()
            while pending:
                yield pending[0][0].result()
                pending.popleft()
        finally:
            for _, threads in pending:
                threads.cancel()

    def split(self, size: int, parts_per_thread: int) -> list[tuple[int, int]]:
        """Nearly equal ranges, at least one, that cover 0..size."""
        return _ranges(size, max(1, min(size, parts_per_thread * self.count)))

    def map[Item, Result](
        self, function: Callable[[Item], Result], items: Iterable[Item]
    ) -> list[Result]:
        """No call is still running when this returns or raises."""
        failures: list[BaseException] = []

        jobs = list(enumerate(items))
        results: list[Any] = [None] * len(jobs)
        waiting = iter(jobs)

        def work() -> None:
            try:
                for place, item in waiting:
                    if not self.stop[0]:
                        results[place] = function(item)
            except BaseException as failure:
                failures.append(failure)
                self.cancel()

        with self._flag:
            if self._is_alone:
                work()
            else:
                self._on_threads(work, min(self.count, len(jobs)))
            if self.stop[0]:
                raise next((f for f in failures if not isinstance(f, Stopped)), Stopped())
        return results

    def _on_threads(self, work: Callable[[], None], count: int) -> None:
        try:
            for future in [self._submit(work) for _ in range(count)]:
                future.result()
        except BaseException:
            self.cancel()
            self._close()
            raise

    def map_ranges(self, function: Callable[[int, int], object], rows: int, cost: int = 1) -> None:
        """Call `function(start, stop)` on ranges that cover 0..rows. A row may `cost` more."""
        worthwhile = cost * rows // LEAST_ROWS_PER_PART
        parts = min(rows, max(min(2 * self.count, worthwhile), rows // MOST_ROWS_PER_PART))
        if parts > 1:
            self.map(lambda span: function(*span), _ranges(rows, parts))
        elif rows:
            function(0, rows)
