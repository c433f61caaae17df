"""A file or standard input, whose first bytes tell its format."""

__lazy_modules__ = ["gzip"]

import gzip
import io
import os
import stat
from collections.abc import Iterator
from typing import BinaryIO, cast

from c45py.io.chunks import chunks_of, reading
from c45py.io.decoding import Decoder
from c45py.io.digests import FileHasher
from c45py.io.text import Text

GZIP, PARQUET, WORKBOOKS = b"\x1f\x8b", b"PAR1", (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")


class Source:
    def __init__(
        self,
        path: str,
        encoding: str = "",
        usual_encoding: str = "",
        rereads: bool = False,
        hashes: bool = False,
    ) -> None:
        """`-` is standard input. A pipe is held in memory if its format, or `rereads`, needs it."""
        self.name = "standard input" if path == "-" else path
        self._encodings = encoding, usual_encoding
        self._path, self._size = path, 0
        self.hasher = FileHasher(path) if hashes else None  # of the text last read
        self._resumed: Iterator[Text] | None = None
        self.decoder = Decoder(self.name, *self._encodings)
        with reading(self.name):
            self._file = file = open(0 if path == "-" else path, "rb", closefd=path != "-")  # noqa: SIM115
            self._head = file.peek(4)[:4]
            self.is_parquet, self.is_workbook = self._head == PARQUET, self._head in WORKBOOKS
            self.is_text = not (self.is_parquet or self.is_workbook)
            is_regular = stat.S_ISREG(os.fstat(file.fileno()).st_mode)
            self._stream: BinaryIO = file
            if not is_regular and (rereads or not self.is_text):
                self._stream = io.BytesIO(file.read())
            self._start = self._stream.tell() if self._stream.seekable() else None

    def close(self) -> None:
        self._file.close()

    def stream(self) -> BinaryIO:
        """From its start."""
        if self._start is not None:
            self._stream.seek(self._start)
        is_packed = self._head.startswith(GZIP)
        return cast(BinaryIO, gzip.GzipFile(fileobj=self._stream)) if is_packed else self._stream

    def chunks(self, size: int) -> Iterator[Text]:
        resumed, self._resumed, self._size = self._resumed, None, size
        if resumed:
            return resumed
        self.decoder = Decoder(self.name, *self._encodings)
        self.hasher = self.hasher and FileHasher(self._path)
        on_read = self.hasher.update if self.hasher else None
        return chunks_of(self.stream(), lambda: self._size, self.decoder, on_read)

    def resume(self, texts: Iterator[Text]) -> None:
        """The next call of `chunks` gives these, so that a look at a pipe loses nothing."""
        self._resumed = texts
