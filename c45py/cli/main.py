"""The program's entry: it picks the command, and turns every way of ending into an exit status."""

import contextlib
import errno
import gc
import keyword
import os
import signal
import sys
from collections.abc import Sequence
from importlib import import_module
from typing import NoReturn

lazy import click

from c45py.cli.signals import dying_of_signals
lazy from c45py.cli.console import tell
lazy from c45py.errors import InputError

COMMANDS = ("train", "import", "evaluate", "predict", "export", "select", "rank", "compare")
OUT_OF_MEMORY = "out of memory; use fewer cases or attributes, or fewer --threads"
ROOM_FOR_A_LIBRARY = 90 << 20  # bytes of address space; numpy takes about 80 MB


def load_command(name: str) -> click.Command:
    name += "_" * keyword.iskeyword(name)
    command: click.Command = getattr(import_module(f"c45py.cli.{name}"), name)
    return command


def main(arguments: Sequence[str]) -> int:
    """Run a command line and return its exit status."""
    try:
        _invoke(arguments)
    except click.exceptions.Exit as done:
        return done.exit_code
    except click.ClickException as error:
        with contextlib.suppress(OSError):
            error.show()
        return error.exit_code
    except InputError as error:
        messages = error.messages
    except BrokenPipeError:
        return 128 + signal.SIGPIPE
    except Exception as error:
        if isinstance(error, OSError) and error.errno not in (None, errno.ENOMEM):
            messages = (f"cannot write {error.filename or 'the output'}: {error.strerror}",)
        elif isinstance(error, MemoryError) or _memory_is_short():
            messages = (OUT_OF_MEMORY,)
        else:
            raise
    else:
        return 0
    for message in messages:  # only now, when the failed run's memory has been let go
        tell("error", message)
    return 1


def _invoke(arguments: Sequence[str]) -> None:
    word, name = "train", "c45py"
    if arguments and arguments[0] == "help":
        arguments = [*arguments[1:2], "--help"]
    if arguments and arguments[0] in COMMANDS:
        word, name, arguments = arguments[0], f"c45py {arguments[0]}", arguments[1:]
    command = load_command(word)
    with command.make_context(name, list(arguments)) as context:
        if _memory_is_short():  # numpy can crash if it runs out while loading
            raise MemoryError
        command.invoke(context)


def _memory_is_short() -> bool:
    """Without room, loading a library or starting a thread fails with errors of any kind."""
    try:
        bytes(ROOM_FOR_A_LIBRARY)
    except MemoryError:
        return True
    return False


def run() -> NoReturn:
    # Start-up is most of a small run. Nothing here needs BLAS's threads or makes many cycles.
    os.environ["OPENBLAS_NUM_THREADS"] = "1"
    gc.set_threshold(200_000)
    with dying_of_signals():
        status = main(sys.argv[1:])
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(OSError, AttributeError):
            stream.flush()
    os._exit(status)  # freeing every array first would only take time
