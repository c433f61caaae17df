"""One job, as a Dask worker runs it."""

import contextlib
import io
import pickle
import threading
from collections.abc import Iterator
from weakref import WeakKeyDictionary

from distributed import Reschedule, Status, get_worker

from c45py import __version__
from c45py.cluster.parcel import Parcel
from c45py.errors import InputError
from c45py.workers import Stopped, Workers

POLL_SECONDS = 0.2

# Each goes when Dask drops its bytes, which it does however the run has ended.
_parcels = WeakKeyDictionary[io.BytesIO, Parcel]()
_unpacking = threading.Lock()


def run_job(version: str, content: io.BytesIO, number: int) -> bytes:
    """Every release must take the version first, since a job can reach a worker unchecked."""
    if version != __version__:
        raise ImportError(f"a worker has c45py {__version__}, but the job is for {version}")
    try:
        with _unpacking:
            if content not in _parcels:
                _parcels[content] = pickle.loads(content.getvalue())
            parcel = _parcels[content]
        with _until_unwanted() as workers:
            return parcel.pack_result(parcel.run(number, workers))
    except (InputError, MemoryError) as error:  # as a result, since Dask cuts long messages short
        return pickle.dumps(error)
    except Stopped:
        raise Reschedule from None  # in case it has come to be wanted again


@contextlib.contextmanager
def _until_unwanted() -> Iterator[Workers]:
    """One thread, since Dask gives a job to each. It only marks a running job as cancelled."""
    worker, workers, ended = get_worker(), Workers().alone(), threading.Event()
    task = worker.state.tasks[worker.get_current_task()]

    def watch() -> None:
        while not ended.wait(POLL_SECONDS):
            if task.state == "cancelled" or worker.status in (Status.closing, Status.closed):
                workers.cancel()

    threading.Thread(target=watch, daemon=True).start()
    try:
        yield workers
    finally:
        ended.set()
