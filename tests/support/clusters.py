"""A real Dask scheduler and its workers, as processes on the loopback interface."""

import json
import os
import subprocess
import sys
import time
from pathlib import Path

from support.reference_data import ROOT

QUIET = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
# Before each fold, a worker notes its process, and runs any Python that the test has left for it.
SPY = """
import os, pathlib, time
import c45py.evaluate.cross_validation as module
from c45py.errors import InputError
from c45py.select.selection import fit

folder = pathlib.Path({folder!r})

def spy(view, pipeline, workers):
    with open(folder / "folds", "a") as log:
        print(os.getpid(), file=log)
    exec((folder / "orders").read_text(), globals() | locals())
    return fit(view, pipeline, workers)

module.fit = spy
"""


def until(condition):
    deadline = time.monotonic() + 60
    while not (found := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return found


class DaskCluster:
    def __init__(self, folder: Path):
        self.folder, self.workers = folder, []
        self.order("")
        card = folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", card)
        until(lambda: card.exists() and card.read_text().endswith("}"))
        self.address = json.loads(card.read_text())["address"]

    def _start(self, *arguments):
        paths = os.pathsep.join([str(ROOT), os.environ.get("PYTHONPATH", "")])
        with open(self.folder / "log", "a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", *arguments, *QUIET],
                cwd=self.folder,
                env=os.environ
                | {"PYTHONPATH": paths, "DASK_TEMPORARY_DIRECTORY": str(self.folder)},
                stdout=log,
                stderr=log,
            )

    def add_workers(self, count=1, preload=SPY):
        """Without nannies, so that the dead stay dead. It returns when they have joined."""
        script = self.folder / f"preload_{len(self.workers)}.py"
        script.write_text(preload.format(folder=str(self.folder)))
        expected = self._n_joined() + count
        arguments = self.address, "--no-nanny", "--nthreads", "1", "--preload", script
        self.workers += [self._start("worker", *arguments) for _ in range(count)]
        until(lambda: self._n_joined() >= expected)
        return self.workers[-1]

    def _n_joined(self):
        return (self.folder / "log").read_text().count("Registered to:")

    def order(self, python):
        """What workers do before each fold from now on. It also starts the list of folds anew."""
        (self.folder / "folds").write_text("")
        (draft := self.folder / "draft").write_text(python)
        draft.replace(self.folder / "orders")

    def folds_begun(self):
        """The process of each."""
        return list(map(int, (self.folder / "folds").read_text().split()))

    def kill_workers(self):
        for process in self.workers:
            process.kill()
            process.wait()

    def close(self):
        self.kill_workers()
        self.scheduler.kill()
        self.scheduler.wait()
