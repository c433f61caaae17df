"""Recognises a file by its contents, whatever copying has done to its times."""

__lazy_modules__ = ["hashlib"]

import contextlib
import hashlib
import os
from typing import NamedTuple

from xxhash import xxh3_64


class FileDigest(NamedTuple):
    size: int
    modified: int  # nanoseconds; only to spare reading a file that has not been touched
    xxh3: str

    def has_changed(self, path: str) -> bool:
        """A pipe, or a file that is gone or unreadable, gives no sign of that."""
        with contextlib.suppress(OSError):
            if os.path.isfile(path):
                status = os.stat(path)
                if status.st_size != self.size or status.st_mtime_ns == self.modified:
                    return status.st_size != self.size
                with open(path, "rb") as file:
                    return hashlib.file_digest(file, xxh3_64).hexdigest() != self.xxh3
        return False


class FileHasher:
    """Is given a file's bytes as they are read."""

    def __init__(self, path: str) -> None:
        self._modified = os.stat(path).st_mtime_ns if os.path.isfile(path) else 0
        self._size, self._hash = 0, xxh3_64()

    def update(self, content: bytes) -> None:
        self._size += len(content)
        self._hash.update(content)

    def digest(self) -> FileDigest:
        return FileDigest(self._size, self._modified, self._hash.hexdigest())
