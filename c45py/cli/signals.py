"""The signals that stop a run."""

import contextlib
import os
import signal
import sys
import threading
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

    def notice_dropped_error(number: int, frame: FrameType | None) -> None:
        if arrived:
            _die_of(arrived[0])
        after_dropped_error()

    signal.signal(_signal_for_dropped_errors(), notice_dropped_error)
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


def _signal_for_dropped_errors() -> signal.Signals:
    """From now on, an error with no caller to catch it sends this signal to the main thread.

    A new thread with no memory for its first frame ends so, and Python would wait for it for ever.
    Such a thread cannot run a Python function either, so the hook is made of built-ins.
    """
    send = partial(signal.pthread_kill, threading.get_ident(), signal.SIGURG)
    sys.unraisablehook = partial(next, iter(send, "never"))
    return signal.SIGURG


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
