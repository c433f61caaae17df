"""The threads of one job, and the flag that stops them."""

import itertools
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from types import TracebackType
from typing import TYPE_CHECKING, Any, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

Item = TypeVar("Item")
Result = TypeVar("Result")

# Called with what is being done, how many steps of it are complete, and how many there are.
Progress = Callable[[str, int, int], None]

LEAST_ROWS_PER_PART = 16384
MOST_ROWS_PER_PART = 262144  # so that a stop is noticed soon
FEW_CELLS = 100_000  # their work is over before a thread would have paid for its waking
ROOM_FOR_A_THREAD = 40 << 20  # bytes; so many are mapped but never touched


class Stopped(Exception):
    """The job was stopped from elsewhere, so this part of it has no result."""


def available_cpus() -> int:
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _ignore_progress(stage: str, done: int, total: int) -> None:
    pass


def _ranges(size: int, parts: int) -> list[tuple[int, int]]:
    return list(itertools.pairwise(size * part // parts for part in range(parts + 1)))


class Workers:
    """Runs kernels on a pool, which leaves the main thread free to take signals.

    Kernels poll `stop[0]`. Any failure or interrupt sets it, for good.
    """

    def __init__(self, count: int = 1, progress: Progress = _ignore_progress) -> None:
        self.count = count
        self.progress = progress
        self.stop = bytearray(1)
        self._is_alone = False
        self._pool: ThreadPoolExecutor | None = None  # a small run never needs it

    def __enter__(self) -> "Workers":
        return self

    def __exit__(
        self, kind: type | None, error: BaseException | None, trace: TracebackType | None
    ) -> None:
        self._close()

    def _close(self) -> None:
        if self._pool:
            self._pool.shutdown()

    def _submit(self, function: Callable[..., Result], *arguments: Any) -> "Future[Result]":
        if self._pool is None:
            from concurrent.futures import ThreadPoolExecutor

            self._pool = ThreadPoolExecutor(self.count)
        # Python would wait for ever for a new thread that had no room for its first frame.
        bytes(ROOM_FOR_A_THREAD)
        try:
            return self._pool.submit(function, *arguments)
        except RuntimeError as failure:  # no room for another thread
            raise MemoryError from failure

    def alone(self) -> "Workers":
        """Workers that use only the calling thread, and stop when these do."""
        single = Workers()
        single.stop, single._is_alone = self.stop, True
        return single

    def for_cells(self, n_cells: int) -> "Workers":
        """Workers fit for a table of this size."""
        return self.alone() if n_cells <= FEW_CELLS else self

    def run(self, function: Callable[[], Result]) -> Result:
        return self.map(lambda call: call(), [function])[0]

    def share(
        self, function: Callable[[Item, "Workers"], Result], items: Sequence[Item], stage: str = ""
    ) -> list[Result]:
        """Run independent jobs side by side, each with its own share of the threads."""
        finished = itertools.count(1)
        alone = self.alone()

        def run(item: Item) -> Result:
            if self.count < 2 * len(items):
                result = function(item, alone)
            else:
                with Workers(self.count // len(items)) as team:
                    team.stop = self.stop
                    result = function(item, team)
            if stage:
                self.progress(stage, next(finished), len(items))
            return result

        if stage:
            self.progress(stage, 0, len(items))
        return self.map(run, items)

    def stream(
        self, function: Callable[[Item, "Workers"], Result], items: Iterable[Item], ahead: int
    ) -> Iterator[Result]:
        """Results in order, while up to `ahead` later items are being worked on."""
        if self._is_alone:
            yield from (function(item, self) for item in items)
            return
        pending: deque[tuple[Future[Result], Workers]] = deque()
        try:
            for item in items:
                team = self.alone()
                team.stop = bytearray(1)  # its own, so that its failure spares earlier items
                pending.append((self._submit(function, item, team), team))
                if len(pending) > ahead:
                    yield pending[0][0].result()
                    pending.popleft()
            while pending:
                yield pending[0][0].result()
                pending.popleft()
        finally:
            for _, team in pending:
                team.stop[0] = 1

    def split(self, size: int, parts_per_thread: int) -> list[tuple[int, int]]:
        """Nearly equal ranges, at least one, that cover 0..size."""
        return _ranges(size, max(1, min(size, parts_per_thread * self.count)))

    def map(self, function: Callable[[Item], Result], items: Iterable[Item]) -> list[Result]:
        """No call is still running when this returns or raises."""
        failures: list[BaseException] = []

        jobs = list(enumerate(items))
        results: list[Any] = [None] * len(jobs)
        waiting = iter(jobs)

        def take_turns() -> None:
            try:
                for place, item in waiting:
                    if not self.stop[0]:
                        results[place] = function(item)
            except BaseException as failure:
                failures.append(failure)
                self.stop[0] = 1

        if self._is_alone:
            take_turns()
        else:
            try:
                for turns in [self._submit(take_turns) for _ in jobs[: self.count]]:
                    turns.result()
            except BaseException:
                self.stop[0] = 1
                self._close()
                raise
        if self.stop[0]:
            raise next((f for f in failures if not isinstance(f, Stopped)), Stopped())
        return results

    def map_ranges(self, function: Callable[[int, int], object], rows: int) -> None:
        """Call `function(start, stop)` on ranges that cover 0..rows."""
        parts = max(min(2 * self.count, rows // LEAST_ROWS_PER_PART), rows // MOST_ROWS_PER_PART)
        if parts > 1:
            self.map(lambda span: function(*span), _ranges(rows, parts))
        elif rows:
            function(0, rows)
