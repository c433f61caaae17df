"""The signals that stop a run."""

import contextlib
import os
import signal
import sys
from collections.abc import Iterator
from types import FrameType
from typing import NoReturn

STOPPING = (signal.SIGINT, signal.SIGTERM, signal.SIGHUP)


class Signalled(BaseException):
    """Unwinds the program, so that temporary files go and the terminal is restored."""


@contextlib.contextmanager
def dying_of_signals() -> Iterator[None]:
    """Even if a library turns Signalled into another error, or a finalizer drops it."""
    arrived: list[int] = []
    handled = [number for number in STOPPING if signal.getsignal(number) is not signal.SIG_IGN]

    def unwind(number: int, frame: FrameType | None) -> NoReturn:
        arrived.append(number)
        raise Signalled

    sys.unraisablehook = lambda lost: (
        _die_of(arrived[0]) if arrived else sys.__unraisablehook__(lost)
    )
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
