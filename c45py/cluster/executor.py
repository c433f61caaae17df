"""Workers whose independent jobs run on a cluster. All else that they do stays on local threads."""

import asyncio
import contextlib
import io
import itertools
import operator
import pkgutil
import time
import uuid
from collections.abc import Iterator
from concurrent.futures import FIRST_COMPLETED, Future, wait
from typing import Any, override

import distributed
from dask.task_spec import Task

from c45py import __version__
from c45py.cluster.connection import POLL_SECONDS, Connection, connected
from c45py.cluster.parcel import packed
from c45py.workers import Jobs, Progress, Workers

JOBS_PER_THREAD = 4  # in flight; with more than two, Dask deals them out as threads come free
# By name, so that the scheduler needs no c45py, and a worker without it fails only the job.
RUN_JOB = Task(None, pkgutil.resolve_name, "c45py.cluster.job:run_job")


class Cluster(Workers):
    def __init__(self, connection: Connection, n_local_threads: int) -> None:
        super().__init__(n_local_threads, connection.progress)
        self._connection = connection
        self._n_threads, self._counted_at = connection.count_threads(), time.monotonic()

    @override
    def execute[Result](self, jobs: Jobs[Result]) -> None:
        parcel, content = packed(jobs.run)
        submitter = _Submitter(self._connection, content)
        del content
        running: dict[Future[bytes], int] = {}
        waiting, n_done = iter(range(jobs.n_jobs)), 0
        while n_done < jobs.n_jobs:
            room = JOBS_PER_THREAD * self._count_threads() - len(running)
            running |= {submitter.submit(n): n for n in itertools.islice(waiting, max(0, room))}
            self.progress(jobs.stage, n_done, jobs.n_jobs)
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                with self._connection.explaining_failures():
                    result = parcel.unpack_result(future.result())
                if isinstance(result, Exception):
                    raise result
                jobs.receive(running.pop(future), result, self)
                n_done += 1

    def _count_threads(self) -> int:
        if time.monotonic() - self._counted_at >= POLL_SECONDS:
            self._n_threads, self._counted_at = self._connection.count_threads(), time.monotonic()
        return self._n_threads


class _Submitter:
    """Of jobs that share a parcel."""

    def __init__(self, connection: Connection, content: bytes) -> None:
        self.connection, self.name = connection, uuid.uuid4().hex
        # As a task, which the scheduler can run again. Scattered data dies with its workers.
        with connection.explaining_failures():
            key = f"c45py-cases-{self.name}"
            self.parcel = connection.client.submit(io.BytesIO, content, key=key)

    def submit(self, number: int) -> Future[bytes]:
        """The result is fetched as soon as it is ready, after which no death can lose it."""
        client, key = self.connection.client, (f"c45py-job-{self.name}", number)
        with self.connection.explaining_failures():
            job = client.submit(operator.call, RUN_JOB, __version__, self.parcel, number, key=key)
            return asyncio.run_coroutine_threadsafe(_fetched(job), client.loop.asyncio_loop)


async def _fetched(job: distributed.Future) -> Any:
    return await job


@contextlib.contextmanager
def cluster_at(address: str, n_local_threads: int, progress: Progress) -> Iterator[Cluster]:
    with connected(address, progress) as connection, Cluster(connection, n_local_threads) as both:
        yield both
