"""Standard error: messages, and a progress bar where there is a terminal to see it."""

import contextlib
import sys
import threading
from collections.abc import Iterator

lazy from rich import progress
lazy from rich.console import Console

lazy from c45py.workers import Progress

QUIET_SECONDS = 0.4  # quick runs show nothing, and are spared importing rich


def tell(kind: str, message: str) -> None:
    if sys.stderr:
        with contextlib.suppress(OSError):
            print(f"c45py: {kind}: {message}", file=sys.stderr)


def warn(message: str) -> None:
    tell("warning", message)


class _Bar:
    def __init__(self) -> None:
        self.state = ("", 0, 1)
        self.finished = threading.Event()

    def update(self, stage: str, done: int, total: int) -> None:
        self.state = (stage, done, total)

    def draw(self) -> None:
        if not self.finished.wait(QUIET_SECONDS):
            # With no memory for rich or its thread, or no terminal left, the run can do without.
            with contextlib.suppress(ImportError, MemoryError, OSError, RuntimeError):
                self._draw_until_finished()

    def _draw_until_finished(self) -> None:
        columns = (
            progress.TextColumn("{task.description}", markup=False),
            progress.BarColumn(),
            progress.TaskProgressColumn(),
            progress.TimeElapsedColumn(),
        )
        console = Console(stderr=True)
        with progress.Progress(
            *columns, console=console, transient=True, redirect_stdout=False
        ) as bar:
            bar.add_task("", total=None)
            task = bar.tasks[0]
            while True:
                task.description, task.completed, total = self.state
                task.total = total if total > 1 else None
                if self.finished.wait(0.1):
                    return


@contextlib.contextmanager
def progress_bar(wanted: bool) -> Iterator[Progress]:
    bar = _Bar()
    if not (wanted and sys.stderr and sys.stderr.isatty()):
        yield bar.update
        return
    drawer = threading.Thread(target=bar.draw)
    drawer.start()
    try:
        yield bar.update
    finally:
        bar.finished.set()
        drawer.join()
