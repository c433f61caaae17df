"""Reads a file a chunk of whole lines at a time, so that its text is never all in memory."""

import contextlib
import zlib
from collections.abc import Callable, Iterator
from typing import BinaryIO

from c45py._kernels.parse.lines import join_lines
from c45py.errors import InputError
from c45py.io.decoding import Decoder
from c45py.io.text import Text, joined

LONGEST_LINE = 500_000_000  # bytes
WHOLE_FILE_BYTES = 16 << 20  # at a time


@contextlib.contextmanager
def reading(name: str) -> Iterator[None]:
    try:
        yield
    except (OSError, EOFError, zlib.error) as error:  # the last two are gzip's
        raise InputError(f"cannot read {name}: {getattr(error, 'strerror', '') or error}") from None


def read_text(path: str) -> Text:
    return joined(list(chunks(path, WHOLE_FILE_BYTES)))


def chunks(path: str, size: int, on_read: Callable[[bytes], None] | None = None) -> Iterator[Text]:
    with reading(path), open(path, "rb") as stream:
        yield from chunks_of(stream, lambda: size, Decoder(path), on_read)


def chunks_of(
    stream: BinaryIO,
    size: Callable[[], int],
    decoder: Decoder,
    on_read: Callable[[bytes], None] | None = None,
) -> Iterator[Text]:
    """At least one, as UTF-8. `on_read` sees the bytes as they were."""
    rest, line, is_last = b"", 1, False
    while not is_last:
        with reading(decoder.name):
            piece = stream.read(wanted := max(size(), len(rest)))
        if on_read:
            on_read(piece)
        is_last = len(piece) < wanted
        piece = decoder.decode(piece, is_last, line)
        if (position := piece.find(b"\0")) >= 0:
            raise InputError(
                f"{Text(decoder.name, rest + piece, line).place(len(rest) + position)}: found a NUL"
                " byte, so this is not plain text; unpack it, or save it as CSV or text, in UTF-8"
            )
        cut = len(piece) if is_last else 1 + piece.rfind(b"\n")
        cut = max(cut, 1 + piece.rfind(b"\r", cut, -1))  # a last CR may be half of a line end
        content, n_lines = join_lines(rest, piece, cut) if cut or is_last else (b"", 0)
        text, rest = Text(decoder.name, content, line), piece[cut:] if content else rest + piece
        if content or is_last:
            yield text
        elif len(rest) > LONGEST_LINE:
            raise InputError(
                f"{text.place(0)}: this line is over the limit of {LONGEST_LINE} bytes"
            )
        line += n_lines
