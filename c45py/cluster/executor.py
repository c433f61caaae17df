"""Workers whose independent jobs run on a cluster. All else that they do stays on local threads."""

import asyncio
import contextlib
import io
import itertools
import operator
import pkgutil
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

# Dask deals out more jobs than this as threads come free, but heaps fewer where their data is.
FEW_PER_THREAD = 2
JOBS_PER_THREAD = 4  # in flight
# By name, so that the scheduler needs no c45py, and a worker without it fails only the job.
RUN_JOB = Task(None, pkgutil.resolve_name, "c45py.cluster.job:run_job")


class Cluster(Workers):
    def __init__(self, connection: Connection, n_local_threads: int) -> None:
        super().__init__(n_local_threads, connection.progress)
        self._connection = connection

    @override
    def execute[Result](self, jobs: Jobs[Result]) -> None:
        parcel, content = packed(jobs.run)
        submitter = _Submitter(self._connection, content)
        del content
        running: dict[Future[bytes], int] = {}
        waiting, n_done = iter(range(jobs.n_jobs)), 0
        while n_done < jobs.n_jobs:
            threads = self._connection.threads()
            room = max(0, JOBS_PER_THREAD * len(threads) - len(running))
            are_few = jobs.n_jobs <= FEW_PER_THREAD * len(threads)
            for number in itertools.islice(waiting, room):
                worker = threads[number % len(threads)] if are_few else None
                running[submitter.submit(number, worker)] = number
            self.progress(jobs.stage, n_done, jobs.n_jobs)
            for future in wait(running, POLL_SECONDS, FIRST_COMPLETED).done:
                with self._connection.explaining_failures():
                    result = parcel.unpack_result(future.result())
                if isinstance(result, Exception):
                    raise result
                jobs.receive(running.pop(future), result, self)
                n_done += 1


class _Submitter:
    """Of jobs that share a parcel."""

    def __init__(self, connection: Connection, content: bytes) -> None:
        self.connection, self.name = connection, uuid.uuid4().hex
        # As a task, which the scheduler can run again. Scattered data dies with its workers.
        with connection.explaining_failures():
            key = f"c45py-cases-{self.name}"
            self.parcel = connection.client.submit(io.BytesIO, content, key=key)

    def submit(self, number: int, preferred_worker: str | None) -> Future[bytes]:
        """The result is fetched as soon as it is ready, after which no death can lose it."""
        client, key = self.connection.client, (f"c45py-job-{self.name}", number)
        with self.connection.explaining_failures():
            job = client.submit(
                operator.call,
                RUN_JOB,
                __version__,
                self.parcel,
                number,
                key=key,
                workers=preferred_worker,
                allow_other_workers=bool(preferred_worker),
            )
            return asyncio.run_coroutine_threadsafe(_fetched(job), client.loop.asyncio_loop)


async def _fetched(job: distributed.Future) -> Any:
    return await job


@contextlib.contextmanager
def cluster_at(address: str, n_local_threads: int, progress: Progress) -> Iterator[Cluster]:
    with connected(address, progress) as connection, Cluster(connection, n_local_threads) as both:
        yield both
