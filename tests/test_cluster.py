"""--scheduler, on real Dask processes."""

import contextlib
import csv
import io
import re
import shlex
import signal
import socket
import sys
import threading
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from distributed import Client
from processes import finish, launch, run
from support.clusters import DaskCluster, until

from c45py import __version__
from c45py.cli.main import OUT_OF_MEMORY, main
from c45py.cluster import connection
from c45py.cluster.executor import cluster_at
from c45py.cluster.job import run_job
from c45py.cluster.parcel import packed
from c45py.evaluate.answers import MOST_CLASSES_KEPT
from c45py.evaluate.cross_validation import _Folding, repeat
from c45py.learn.parameters import LEARNERS, C50Parameters
from c45py.select.parameters import SELECTORS, Pipeline
from c45py.workers import Jobs, Workers

JOB = "c45py.cluster.job"
REPEATS = "-f vote --repeats 3 -X 4 --json"
UNTIL_STOPPED = "while not workers.stop[0]: time.sleep(0.01)\n(folder / 'stopped').touch()"
UNTIL_GO = "while not (folder / 'go').exists(): time.sleep(0.01)"
OTHER_VERSION = "import c45py; c45py.__version__ = '0.0.1'"
NO_C45PY = "import sys; sys.modules['c45py'] = None"


@pytest.fixture(scope="module")
def two_workers(tmp_path_factory):
    with contextlib.closing(DaskCluster(tmp_path_factory.mktemp("cluster"))) as started:
        started.add_workers(2)
        yield started


@pytest.fixture
def cluster(two_workers, samples):
    two_workers.order("")
    return two_workers


@pytest.fixture
def empty_cluster(tmp_path_factory, samples):
    with contextlib.closing(DaskCluster(tmp_path_factory.mktemp("cluster"))) as started:
        yield started


def timeless(result):
    assert result.status in (0, 3), result.err
    return result._replace(out=re.sub(r'"seconds": [\d.e-]+|Time: .*|\[Release .*', "", result.out))


def the_error(result):
    assert (result.status, result.out) == (1, ""), result
    (line,) = result.err.splitlines()
    assert line.startswith("c45py: error: ")
    return line.removeprefix("c45py: error: ")


def write_many_classes(n_cases):
    n_classes, rng = MOST_CLASSES_KEPT + 1, np.random.default_rng(0)
    labels = rng.integers(n_classes, size=n_cases)
    classes = ", ".join(f"c{label}" for label in range(n_classes))
    write(
        names=f"{classes}.\nx: continuous.\nnoise: continuous.\n",
        data="".join(f"{c + rng.integers(2)},{rng.random():.6f},c{c}\n" for c in labels),
    )


@pytest.mark.parametrize(
    "options",
    [
        *(f"--learner {name} --json" for name in LEARNERS),
        *(f"--select {name} --json" for name in ("winnow", "cfs", "wrapper")),
        *(
            f"--select {name} --keep 3 --json"
            for name in SELECTORS
            if "keep" in SELECTORS[name].field_names()
        ),
        "-r -b 3",
        "-p -S 60",
        "--balance --calibrate --json",
        "--learner fuzzy-id3 -r",
        "--repeats 3 --learner naive-bayes --select wrapper",
        "--repeats 2 --json --require auc>=1",
    ],
)
def test_folds_give_what_they_give_locally(c45py, cluster, options):
    command = f"-f vote -X 2 -I 1 {options}"
    local = timeless(c45py(command))
    assert timeless(c45py(command, "--scheduler", cluster.address)) == local
    assert cluster.folds_begun()


@pytest.mark.parametrize("options", ["-X 3 -I 1", "--repeats 2 -X 3"])
def test_groups_costs_and_many_classes_give_the_same_page(c45py, cluster, options):
    write_many_classes(600)
    write(costs="c0, c1: 7\n")
    command = f"-f t --group x --json --html page.html {options}"
    local, page = timeless(c45py(command)), Path("page.html").read_bytes()
    assert timeless(c45py(command, "--scheduler", cluster.address)) == local
    assert Path("page.html").read_bytes() == page


def test_a_comparison_gives_what_it_gives_locally(cluster, capsys):
    def table(*more):
        command = "compare -f golf -f vote --runs 2 --all --csv --try '--select cfs -r'"
        assert main([*shlex.split(command), *more]) == 0
        rows = csv.DictReader(io.StringIO(capsys.readouterr().out))
        return [row | {"seconds": None} for row in rows]

    assert table("--scheduler", cluster.address) == table()


def test_the_cases_go_to_each_worker_once_and_do_not_stay(c45py, cluster):
    def transfers(dask_worker):
        return sum("cases" in str(each["keys"]) for each in dask_worker.transfer_incoming_log)

    with Client(cluster.address, set_as_default=False) as client:
        before = sum(client.run(transfers).values())
        cluster.order("time.sleep(0.03)")
        assert c45py("-f vote --repeats 4 --scheduler", cluster.address).status == 0
        assert len(cluster.folds_begun()) == 40
        assert len(set(cluster.folds_begun())) == 2
        assert sum(client.run(transfers).values()) == before + 1  # the scheduler gave the other's
        until(lambda: not client.run_on_scheduler(lambda dask_scheduler: len(dask_scheduler.tasks)))
        until(lambda: not any(client.run(lambda: len(sys.modules[JOB]._parcels)).values()))


def test_a_few_jobs_are_spread_over_the_workers(c45py, cluster):
    assert c45py("-f vote -X 2 --scheduler", cluster.address).status == 0
    assert len(set(cluster.folds_begun())) == 2


def test_a_result_does_not_carry_the_cases_back():
    write_many_classes(20_000)
    folding = _Folding(load().data.view(), Pipeline(C50Parameters(min_cases=500)), 50, 0, True)
    parcel, content = packed(folding.in_full)
    result = parcel.pack_result(parcel.run(0, Workers().alone()))
    assert len(result) < len(content) / 5


def test_progress_counts_the_folds_of_all_the_repeats(cluster):
    seen = []
    with cluster_at(cluster.address, 1, lambda *state: seen.append(state)) as workers:
        repeat(load("vote").data.view(), Pipeline(C50Parameters()), 5, 0, 4, workers)
    assert len({done for _, done, total in seen if total == 20}) > 2


def test_threads_do_not_wait_for_a_slow_job(workers):
    last_ended, order = threading.Event(), []

    def job(number, threads):
        assert number or last_ended.wait(60)

    def receive(number, result, threads):
        order.append(number)
        if number == 9:
            last_ended.set()

    workers.execute(Jobs("", 10, job, receive))
    assert order == [*range(1, 10), 0]


@pytest.mark.parametrize(
    ("failure", "message"),
    [
        ("InputError('no good' * 3000)", "no good" * 3000),
        ("MemoryError", OUT_OF_MEMORY),
        ("OSError('odd')", "a job failed on the cluster, with OSError: odd; see the logs of its"),
    ],
    ids=["input", "memory", "other"],
)
def test_a_failed_job_gives_one_message(c45py, cluster, failure, message):
    cluster.order(f"raise {failure}")
    assert the_error(c45py(REPEATS, "--scheduler", cluster.address)).startswith(message)


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGKILL])
def test_a_signal_stops_the_running_jobs(cluster, number):
    (stopped := cluster.folder / "stopped").unlink(missing_ok=True)
    cluster.order(UNTIL_STOPPED)
    hears_interrupts = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    process = launch(f"{REPEATS} --scheduler {cluster.address}", prepare=hears_interrupts)
    until(cluster.folds_begun)
    process.send_signal(number)
    assert finish(process) == (-number, "", "")
    until(stopped.exists)


@pytest.mark.parametrize("n_workers", [1, 2])
def test_a_killed_worker_loses_nothing(c45py, empty_cluster, n_workers):
    """A lone worker takes the only copy of the cases with it, and the next one joins late."""
    cluster = empty_cluster
    victim = cluster.add_workers(n_workers)
    cluster.order(f"if len((folder / 'folds').read_text().split()) > 3:\n {UNTIL_GO}")
    process = launch(f"{REPEATS} --scheduler {cluster.address}")
    until(lambda: victim.pid in cluster.folds_begun()[3:])
    victim.kill()
    victim.wait()
    (cluster.folder / "go").touch()
    if n_workers == 1:
        cluster.add_workers()
    assert timeless(finish(process)) == timeless(c45py(REPEATS))
    assert len(cluster.folds_begun()) > 12


@pytest.mark.parametrize(
    ("preload", "has"), [(OTHER_VERSION, "c45py 0.0.1"), (NO_C45PY, "no c45py")]
)
def test_a_worker_without_this_version_is_refused(c45py, empty_cluster, preload, has):
    """Both when it joins in mid-run, and when it is there from the start."""
    cluster = empty_cluster
    cluster.add_workers()
    cluster.order(UNTIL_STOPPED)
    process = launch(f"{REPEATS} --scheduler {cluster.address}")
    until(cluster.folds_begun)
    cluster.add_workers(preload=preload)
    for result in finish(process), c45py(REPEATS, "--scheduler", cluster.address):
        expected = rf"the worker at tcp://127.0.0.1:\d+ has {has}, but this is c45py {__version__};"
        assert re.match(expected, the_error(result))


def test_a_job_checks_the_version_of_a_worker_that_has_only_just_joined():
    with pytest.raises(ImportError, match=f"a worker has c45py {__version__}, but"):
        run_job("0.0.1", io.BytesIO(), 0)


def test_no_workers_and_then_a_job_that_kills_them_all(c45py, empty_cluster, monkeypatch):
    cluster = empty_cluster
    monkeypatch.setattr(connection, "SECONDS_FOR_FIRST_WORKER", 0)
    monkeypatch.setattr(connection, "SECONDS_FOR_NEW_WORKER", 0)
    failure = partial(c45py, "-f vote -X 2 --scheduler", cluster.address)
    assert the_error(failure()).endswith(f"start some with: dask worker {cluster.address}")
    cluster.order("os._exit(1)")
    cluster.add_workers()
    assert the_error(failure()).startswith(f"every worker of {cluster.address} has gone")


def test_a_job_that_kills_more_workers_than_dask_allows(c45py, tmp_path, samples, monkeypatch):
    monkeypatch.setenv("DASK_DISTRIBUTED__SCHEDULER__ALLOWED_FAILURES", "1")
    with contextlib.closing(DaskCluster(tmp_path)) as cluster:
        cluster.order("os._exit(1)")
        cluster.add_workers(3)  # so that one of the two jobs must meet two of them
        result = c45py("-f vote -X 2 --scheduler", cluster.address)
    assert the_error(result).startswith("2 workers in turn died while they had the same job")


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_the_scheduler_dying_is_an_error(empty_cluster, number):
    cluster = empty_cluster
    cluster.add_workers()
    cluster.order(UNTIL_STOPPED)
    process = launch(f"{REPEATS} --scheduler {cluster.address}")
    until(cluster.folds_begun)
    cluster.scheduler.send_signal(number)
    assert the_error(finish(process)).startswith(f"lost the scheduler at {cluster.address}")


@pytest.mark.parametrize("listens", [False, True])
def test_an_unreachable_scheduler(listens):
    """It is found before the files are missed."""
    with socket.socket() as held:
        held.bind(("127.0.0.1", 0))
        if listens:
            held.listen()
        address = "{}:{}".format(*held.getsockname())
        hurry = "import c45py.cluster.connection as c; c.SECONDS_TO_CONNECT = 1.2"
        result = run(f"compare -f missing --scheduler {address}", prelude=hurry)
    assert the_error(result).startswith(f"no Dask scheduler answers at {address}")


@pytest.mark.parametrize("address", ["", "host", "host:0", "host:65536", "http://host:1", "a b:1"])
def test_a_malformed_address(address, capsys):
    assert main(["-f", "t", "-X", "2", "--scheduler", address]) == 2
    assert "is not an address such as" in capsys.readouterr().err


def test_a_run_without_folds_takes_no_scheduler(c45py, cluster):
    result = c45py("-f vote -S 50 --scheduler", cluster.address)
    assert result.status == 2
    assert "--scheduler runs the folds of -X or --repeats" in result.err


def test_only_a_scheduler_needs_dask(cluster):
    absent = "import sys; sys.modules['dask'] = sys.modules['distributed'] = None"
    assert run(REPEATS, prelude=absent).status == 0
    assert run("compare -f vote", prelude=absent).status == 0
    result = run(f"{REPEATS} --scheduler {cluster.address}", prelude=absent)
    assert the_error(result).endswith("pip install 'c45py[dask]'")
