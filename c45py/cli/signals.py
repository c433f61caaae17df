"""The signals that stop a run."""

import contextlib
import os
import signal
import sys
from collections.abc import Callable, Iterator
from functools import partial
from types import FrameType
from typing import NoReturn

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Signalled(BaseException):
    """Unwinds the program, so that temporary files go and the terminal is restored."""


@contextlib.contextmanager
def dying_of_signals(after_dropped_error: Callable[[], None]) -> Iterator[None]:
    """Even if a library turns Signalled into another error, or a finalizer drops it."""
    arrived: list[int] = []
    handled = [number for number in STOPPING if signal.getsignal(number) is not signal.SIG_IGN]

    def unwind(number: int, frame: FrameType | None) -> NoReturn:
        arrived.append(number)
        raise Signalled

    _watch_for_dropped_errors(lambda: _die_of(arrived[0]) if arrived else after_dropped_error())
    try:
        for number in handled:
            signal.signal(number, unwind)
        yield
    finally:
        try:
            for number in handled:
                signal.signal(number, signal.SIG_DFL)
        finally:
            if arrived:
                _die_of(arrived[0])


def _watch_for_dropped_errors(react: Callable[[], None]) -> None:
    """Have the main thread react to any error that has no caller to catch it.

    A new thread with no memory for its first frame ends so, and Python would wait for it for ever.
    Such a thread cannot run a Python function either, so the hook is made of built-ins. It starts
    a timer, since a single signal is missed by a thread that is just starting to wait.
    """

    def on_alarm(number: int, frame: FrameType | None) -> None:
        _, interval = signal.setitimer(signal.ITIMER_REAL, 0)
        if not interval:  # then the alarm is the user's
            _die_of(number)
        react()

    signal.signal(signal.SIGALRM, on_alarm)
    start_timer = partial(signal.setitimer, signal.ITIMER_REAL, 1e-6, 0.5)
    sys.unraisablehook = partial(next, iter(start_timer, None))


def _die_of(number: int) -> NoReturn:
    """Dying of the signal itself is what tells a shell to stop its script too."""
    signal.signal(number, signal.SIG_DFL)
    signal.raise_signal(number)
    os._exit(128 + number)  # a container's first process outlives that


@contextlib.contextmanager
def signals_deferred() -> Iterator[None]:
    """Masking would not do: any other thread could take the signal, and start its handler."""
    arrived: list[int] = []
    handlers = {n: signal.signal(n, lambda number, _: arrived.append(number)) for n in STOPPING}
    try:
        yield
    finally:
        for stopping, handler in handlers.items():
            signal.signal(stopping, handler)
        for number in arrived:
            signal.raise_signal(number)
