"""Writes a run's files all or nothing."""

import contextlib
import errno
import os
import re
import sys
from collections.abc import Iterable, Mapping, Sequence
from typing import BinaryIO

import click

from c45py.cli.signals import signals_deferred
from c45py.errors import InputError
from c45py.io.atomic import PendingFile, blaming, place_together

MOST_LINKS = 40  # as many as Linux follows

type Content = bytes | Iterable[bytes] | PendingFile


def check_outputs(outputs: Iterable[str | None], inputs: Iterable[str]) -> None:
    """Find out before a long run, not after it, that its results would have nowhere to go."""
    taken = {
        os.path.realpath("/dev/stdin" if path == "-" else path): f"the input file {path}"
        for path in inputs
    }
    for path in filter(None, outputs):
        if _is_stream(path):
            os.stat(path)  # a closed descriptor could later stand for one of this run's own files
            continue
        real = os.path.realpath(path)
        if real in taken:
            raise click.UsageError(f"writing {path} would overwrite {taken[real]}.")
        taken[real] = "another output of this run"
        folder = os.path.dirname(real)
        if os.path.isdir(real):
            raise OSError(errno.EISDIR, "it is a folder; name a file", path)
        if not os.path.isdir(folder):
            raise OSError(errno.ENOENT, "its folder does not exist", path)
        if not all(os.access(place, os.W_OK) for place in (folder, real) if os.path.exists(place)):
            raise OSError(
                errno.EACCES, "permission denied; --model and -o choose other places", path
            )


def check_replaceable(made: Sequence[str], related: Iterable[str], force: bool) -> None:
    """A new application must not replace files unasked, nor adopt one left from an older."""
    for path in filter(os.path.lexists, [*made, *related]):
        if path not in made:
            raise InputError(f"{path} would stay, and be read with the new files; remove it first")
        if not force:
            raise InputError(f"{path} exists; choose another stem, or replace it with --force")


def drafted(path: str, content: Content, cleanup: contextlib.ExitStack) -> Content:
    """For `write_outputs`. A file is written now, out of sight; a stream has to wait."""
    if isinstance(content, PendingFile) or _is_stream(path):
        return content
    file = PendingFile(path)
    cleanup.callback(file.clean_up)
    file.write(_pieces(content))
    return file


def _pieces(content: bytes | Iterable[bytes]) -> Iterable[bytes]:
    return [content] if isinstance(content, bytes) else content


def write_outputs(
    files: Mapping[str, Content],
    report: str | Iterable[str],
    report_path: str | None,
    application: bool = False,
) -> None:
    """Replace the files only once everything has been written. Each may come in pieces.

    If the files are an `application`, the first of them is its .names.
    A reader that closes the pipe early, as `head` does, has not made the run fail.
    """
    texts = [report] if isinstance(report, str) else report
    pieces = (text.encode(errors="surrogateescape") for text in texts)
    contents = dict(files)
    if report_path:
        contents[report_path] = pieces
    closed_pipe = None
    with contextlib.ExitStack() as cleanup:
        contents = {path: drafted(path, content, cleanup) for path, content in contents.items()}
        pending = [content for content in contents.values() if isinstance(content, PendingFile)]
        try:
            for path, content in contents.items():
                if not isinstance(content, PendingFile):
                    with blaming(path), _open_stream(path) as stream:
                        stream.writelines(_pieces(content))
            for piece in pieces:
                _print(piece)
        except BrokenPipeError as error:
            closed_pipe = error
        if pending:
            place_together(pending[0], pending[1:], application, signals_deferred)
    if closed_pipe:
        raise closed_pipe


def _print(content: bytes) -> None:
    with blaming("to standard output"):
        if content and sys.stdout is None:
            raise OSError(errno.EBADF, "it is closed")
        rest = memoryview(content)
        while rest:
            rest = rest[sys.stdout.buffer.write(rest) :]
            sys.stdout.buffer.flush()


def _is_stream(path: str) -> bool:
    """A device, pipe or descriptor, which must be written to rather than replaced."""
    is_special = os.path.exists(path) and not (os.path.isfile(path) or os.path.isdir(path))
    return is_special or _descriptor(path) is not None or os.path.abspath(path).startswith("/proc/")


def _open_stream(path: str) -> BinaryIO:
    """Opening a descriptor's file again would lose its position, or be refused for a socket."""
    descriptor = _descriptor(path)
    return open(path, "ab") if descriptor is None else open(descriptor, "wb", closefd=False)


def _descriptor(path: str) -> int | None:
    """The one of this process that a path such as /dev/stdout stands for, if any."""
    for _ in range(MOST_LINKS):
        folder, name = os.path.split(path)
        folder = os.path.realpath(folder)
        if re.fullmatch(r"[0-9]{1,9}", name) and folder == os.path.realpath("/dev/fd"):
            return int(name)
        if not os.path.islink(path):
            break
        path = os.path.join(folder, os.readlink(path))
    return None
