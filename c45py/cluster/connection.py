"""Reaches a scheduler, and keeps watch on its workers."""

import asyncio
import contextlib
import logging
import math
import pkgutil
import time
import warnings
from collections.abc import Iterator

from distributed import Client, KilledWorker, Security, rpc

from c45py import __version__
from c45py.errors import InputError
from c45py.workers import Progress

SECONDS_TO_CONNECT = 5
SECONDS_FOR_FIRST_WORKER = 10
SECONDS_FOR_NEW_WORKER = 30  # longer, since work would now be lost
SECONDS_OF_SILENCE = 60  # after which a scheduler counts as gone
POLL_SECONDS = 0.5


class Connection:
    def __init__(self, client: Client, address: str, progress: Progress) -> None:
        self.client, self.address, self.progress = client, address, progress
        self._checked: set[str] = set()
        self._threads: list[str] = []
        self._asked_at = -math.inf

    def threads(self) -> list[str]:
        """The worker of each, once there is one. Any new worker has its version checked."""
        if time.monotonic() - self._asked_at < POLL_SECONDS:
            return self._threads
        patience = SECONDS_FOR_NEW_WORKER if self._checked else SECONDS_FOR_FIRST_WORKER
        deadline = time.monotonic() + patience
        while not (threads := self._threads_by_worker()):
            if time.monotonic() > deadline:
                raise InputError(self._without_workers())
            self.progress("Waiting for a worker", 0, 1)
            time.sleep(POLL_SECONDS)
        self._check_versions(threads.keys() - self._checked)
        in_turn = sorted((n, worker) for worker, count in threads.items() for n in range(count))
        self._threads, self._asked_at = [worker for _, worker in in_turn], time.monotonic()
        return self._threads

    @contextlib.contextmanager
    def explaining_failures(self) -> Iterator[None]:
        try:
            yield
        except InputError, MemoryError:
            raise
        except Exception as error:
            raise InputError(self._explanation(error)) from None

    def _explanation(self, error: Exception) -> str:
        if isinstance(error, KilledWorker):
            return (
                f"{error.allowed_failures + 1} workers in turn died while they had the same job,"
                " perhaps for want of memory; see their logs, and give them more, or fewer threads"
            )
        # The cause may be a lost scheduler, or a worker that has only just joined.
        self._check_versions(set(self._threads_by_worker()))
        reason = " ".join(f"{type(error).__name__}: {error}".split())
        return f"a job failed on the cluster, with {reason}; see the logs of its workers"

    def _threads_by_worker(self) -> dict[str, int]:
        if self.client.status == "running":
            with contextlib.suppress(Exception):  # there are many ways for it to have gone
                return dict(self.client.nthreads(callback_timeout=SECONDS_OF_SILENCE))
        raise InputError(f"lost the scheduler at {self.address}; start it, and run this again")

    def _without_workers(self) -> str:
        if self._checked:
            return (
                f"every worker of {self.address} has gone, and none has come in"
                f" {SECONDS_FOR_NEW_WORKER} seconds; see their logs, since a job may have taken all"
                " their memory"
            )
        return f"the scheduler has no workers; start some with: dask worker {self.address}"

    def _check_versions(self, workers: set[str]) -> None:
        """By the standard library alone, which is all that a worker is sure to have."""
        if not workers:
            return
        self._checked |= workers
        versions: dict[str, str | Exception] = {}
        with contextlib.suppress(Exception):  # one has just died, say; each job checks too
            versions = self.client.run(
                pkgutil.resolve_name,
                "c45py:__version__",
                workers=list(workers),
                on_error="return",
                callback_timeout=SECONDS_TO_CONNECT,
            )
        for worker, found in sorted(versions.items()):
            if found != __version__ and not isinstance(found, OSError):
                has = f"c45py {found}" if isinstance(found, str) else "no c45py"
                raise InputError(
                    f"the worker at {worker} has {has}, but this is c45py {__version__};"
                    " install the same version on every worker"
                )


@contextlib.contextmanager
def connected(address: str, progress: Progress) -> Iterator[Connection]:
    """Closing it cancels its jobs, and drops its cases from the cluster."""
    progress("Reaching the cluster", 0, 1)
    with _quietly():
        client = _client(address)
        try:
            connection = Connection(client, address, progress)
            connection.threads()  # so that a fault is found before the cases are read
            yield connection
        finally:
            with contextlib.suppress(Exception):  # the scheduler does the same for a lost client
                client.close(timeout=1)


def _client(address: str) -> Client:
    try:
        asyncio.run(_greet(address))
        return Client(address, timeout=SECONDS_TO_CONNECT, set_as_default=False)
    except Exception as error:  # whatever another kind of server's answer led to
        raise InputError(
            f"no Dask scheduler answers at {address}{_cause(error)}; check the address, and that"
            " `dask scheduler` is running there"
        ) from None


async def _greet(address: str) -> None:
    """Dask's client would wait for ever on a port that is open but silent."""
    security = Security().get_connection_args("client")
    server = rpc(address, timeout=SECONDS_TO_CONNECT - 1, connection_args=security)
    async with asyncio.timeout(SECONDS_TO_CONNECT), server:
        await server.ncores()


def _cause(error: BaseException) -> str:
    """The system's own words, such as for a refusal or a bad certificate."""
    while error.__cause__:
        error = error.__cause__
    return f" ({error.strerror})" if isinstance(error, OSError) and error.strerror else ""


@contextlib.contextmanager
def _quietly() -> Iterator[None]:
    """Dask logs and warns of failures that are told once here, and of those that it mends."""
    logging.disable()
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    finally:
        logging.disable(logging.NOTSET)
