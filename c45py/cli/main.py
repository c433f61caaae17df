"""The program's entry: it picks the command, and turns every way of ending into an exit status."""

import contextlib
import gc
import keyword
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from types import FrameType
from typing import NoReturn

import click

from c45py.cli.console import tell
from c45py.errors import InputError

COMMANDS = ("train", "import", "predict", "export", "select", "rank", "compare")


class Signalled(BaseException):
    """Unwinds the program, so that temporary files go and the terminal is restored."""


def load_command(name: str) -> click.Command:
    name += "_" * keyword.iskeyword(name)
    command: click.Command = getattr(import_module(f"c45py.cli.{name}"), name)
    return command


def main(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    command, name = load_command("train"), "c45py"
    if arguments and (word := arguments[0]) in COMMANDS:
        command, name, arguments = load_command(word), f"c45py {word}", arguments[1:]
    try:
        with command.make_context(name, list(arguments)) as context:
            command.invoke(context)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        error.show()
        return error.exit_code
    except InputError as error:
        for message in error.messages:
            tell("error", message)
        return 1
    except MemoryError:
        tell("error", "out of memory; use fewer cases or attributes, or fewer --threads")
        return 1
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except OSError as error:
        tell("error", f"cannot write {error.filename or 'the output'}: {error.strerror}")
        return 1
    return 0


def _unwind(number: int, frame: FrameType | None) -> NoReturn:
    raise Signalled(number)


def run() -> NoReturn:
    # Start-up is most of a small run. Nothing here needs BLAS's threads or makes many cycles.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(200_000)
    for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
        if signal.getsignal(number) is not signal.SIG_IGN:
            signal.signal(number, _unwind)
    try:
        status = main(sys.argv[1:])
    except Signalled as signalled:
        # Dying of the signal itself is what tells a shell to stop its script too.
        signal.signal(signalled.args[0], signal.SIG_DFL)
        signal.raise_signal(signalled.args[0])
        status = 128 + signalled.args[0]
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)  # freeing every array first would only take time
