"""Files that are written out of sight, and then take their places all together or not at all."""

import contextlib
import fcntl
import os
import stat
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import BinaryIO

ACL = "system.posix_acl_access"
LOCK_PATIENCE = 10  # seconds


@contextlib.contextmanager
def blaming(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        error.filename = path
        raise


class PendingFile:
    """Where the system allows, it has no name while it is written, so a kill leaves nothing."""

    def __init__(self, path: str) -> None:
        self.path, self.real = path, os.path.realpath(path)
        self.folder = os.path.dirname(self.real)
        self._new, self._old = (
            os.path.join(self.folder, f".c45py-{os.urandom(8).hex()}.tmp") for _ in range(2)
        )
        self._file: BinaryIO | None = None
        self._is_placed = False

    def write(self, content: Iterable[bytes]) -> None:
        with blaming(self.path):
            self._file = file = self._nameless_file() or open(self._new, "xb")  # noqa: SIM115
            with contextlib.suppress(FileNotFoundError):
                _copy_permissions(self.real, file.fileno())
            file.writelines(content)
            file.flush()
            os.fsync(file.fileno())

    def _nameless_file(self) -> BinaryIO | None:
        if hasattr(os, "O_TMPFILE") and os.path.isdir("/proc/self/fd"):
            with contextlib.suppress(OSError):
                return open(os.open(self.folder, os.O_TMPFILE | os.O_WRONLY, 0o666), "wb")
        return None

    def keep_earlier(self, in_place: bool) -> None:
        """So that `restore` can bring it back. Not every file system can leave it in place."""
        if not os.path.isfile(self.real):
            return
        with blaming(self.path):
            if in_place:
                with contextlib.suppress(OSError):
                    os.link(self.real, self._old)
                    return
            os.replace(self.real, self._old)

    def place(self) -> None:
        assert self._file
        with blaming(self.path):
            if isinstance(descriptor := self._file.name, int):
                # Any src_dir_fd makes Python follow the link, and an absolute path ignores it.
                os.link(f"/proc/self/fd/{descriptor}", self._new, src_dir_fd=descriptor)
            os.replace(self._new, self.real)
        self._is_placed = True

    def restore(self) -> None:
        if os.path.lexists(self._old):
            os.replace(self._old, self.real)
            self.drop_earlier()  # renaming leaves both names if they are links to one file
        elif self._is_placed:
            os.unlink(self.real)

    def drop_earlier(self) -> None:
        with contextlib.suppress(OSError):
            os.unlink(self._old)

    def clean_up(self) -> None:
        with contextlib.suppress(OSError):
            os.unlink(self._new)
        if self._file:
            with contextlib.suppress(OSError):  # closing tries a failed write again
                self._file.close()


def _copy_permissions(path: str, descriptor: int) -> None:
    """Owner, group, mode and ACL, as far as this user may set them. Nobody gains any access."""
    earlier = os.stat(path)
    for owner in (earlier.st_uid, -1):  # only root can give a file away
        with contextlib.suppress(OSError):
            os.fchown(descriptor, owner, earlier.st_gid)
            break
    if hasattr(os, "listxattr"):
        with contextlib.suppress(OSError):
            os.removexattr(descriptor, ACL)  # which the folder may have handed down
        with contextlib.suppress(OSError):
            for name in os.listxattr(path):
                with contextlib.suppress(OSError):
                    os.setxattr(descriptor, name, os.getxattr(path, name))
    mode = stat.S_IMODE(earlier.st_mode)
    if os.fstat(descriptor).st_gid != earlier.st_gid:  # the new group's members were "others"
        mode &= ~stat.S_IRWXG | (mode & stat.S_IRWXO) << 3
    os.fchmod(descriptor, mode)


def place_together(
    key: PendingFile,
    others: Sequence[PendingFile],
    belong_together: bool,
    uninterrupted: Callable[[], contextlib.AbstractContextManager[None]] = contextlib.nullcontext,
) -> None:
    """The key file goes last, so it never has to be taken back.

    Files that belong together are useless without the key. It is away while they change, so that
    neither a reader nor a kill can meet old files mixed with new.
    """
    with _locked(key.folder) if belong_together else contextlib.nullcontext(), uninterrupted():
        try:
            if belong_together:
                key.keep_earlier(in_place=False)
            for file in others:
                file.keep_earlier(in_place=True)
                file.place()
            key.place()
        except BaseException:
            with contextlib.suppress(OSError):  # then the key stays away
                for file in (*others, key):
                    file.restore()
            raise
        for file in (*others, key):
            file.drop_earlier()


@contextlib.contextmanager
def _locked(folder: str) -> Iterator[None]:
    """Against other runs. It gives up in time, since the caller's script may hold the lock."""
    with contextlib.ExitStack() as cleanup:
        with contextlib.suppress(OSError):  # some file systems have no locks
            descriptor = os.open(folder, os.O_RDONLY)
            cleanup.callback(os.close, descriptor)
            deadline = time.monotonic() + LOCK_PATIENCE
            while time.monotonic() < deadline:
                try:
                    fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    break
                except BlockingIOError:
                    time.sleep(0.01)
        yield
