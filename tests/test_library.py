"""What a program that imports c45py relies on."""

import locale
import pickle
import subprocess
import threading
from dataclasses import FrozenInstanceError
from pathlib import Path

import numpy as np
import pytest
from conftest import load, table, write
from support.synthetic import write_application

from c45py import cpus
from c45py.data.columns import column_of
from c45py.data.splits import c50_folds
from c45py.errors import InputError
from c45py.evaluate.cross_validation import cross_validate
from c45py.learn.learner import learn
from c45py.learn.parameters import BayesParameters, C45Parameters, C50Parameters, FuzzyParameters
from c45py.models.probabilities import probabilities_of
from c45py.select.parameters import CFSParameters, MRMRParameters, Pipeline
from c45py.workers import Stopped

LEARNERS = [
    C50Parameters(soft_thresholds=True),
    C50Parameters(rules=True, trials=3),
    C45Parameters(trials=3),
    BayesParameters(),
    FuzzyParameters(depth=2),
]


@pytest.mark.parametrize(
    ("record", "name", "value"),
    [
        (C50Parameters, "trials", 0),
        (C50Parameters, "trials", 2.5),
        (C50Parameters, "trials", True),
        (C50Parameters, "confidence", 101),
        (C50Parameters, "confidence", float("nan")),
        (C50Parameters, "min_cases", None),
        (C50Parameters, "rules", "yes"),
        (C50Parameters, "bands", 4),
        (FuzzyParameters, "sets", 1),
        (CFSParameters, "search", "random"),
        (MRMRParameters, "keep", 0),
    ],
)
def test_parameters_check_themselves(record, name, value):
    with pytest.raises(ValueError, match=f"{record.name}: {name}"):
        record(**{name: value})


@pytest.mark.parametrize("parameters", LEARNERS, ids=lambda p: p.name)
def test_parameters_are_frozen(parameters):
    with pytest.raises(FrozenInstanceError):
        parameters.trials = 5


@pytest.mark.parametrize("parameters", LEARNERS, ids=lambda p: p.name)
def test_views_and_classifiers_pickle_after_use(parameters, workers):
    write_application(Path("t"), 4, cases=300, unknown=0.1, weights=True, costs=True)
    view = load().data.view().take(np.arange(0, 300, 2))
    classifier = learn(view, parameters, workers).classifier
    expected = probabilities_of(classifier, view, workers)[1]
    view, copy, parameters = pickle.loads(pickle.dumps((view, classifier, parameters)))
    for each in (copy, learn(view, parameters, workers).classifier):
        assert np.array_equal(probabilities_of(each, view, workers)[1], expected)


def test_workers_serve_again_after_a_cancelled_run(workers):
    write_application(Path("t"), 4, cases=20_000)
    view = load().data.view()
    size = learn(view, C50Parameters(), workers).classifier.size
    for delay in (0, 0.005, 0.02):
        timer = threading.Timer(delay, workers.cancel)
        timer.start()
        with pytest.raises(Stopped):
            while True:
                learn(view, C50Parameters(trials=20), workers)
        timer.join()
        assert learn(view, C50Parameters(), workers).classifier.size == size


def test_workers_serve_again_after_a_failure(workers):
    with pytest.raises(ZeroDivisionError):
        workers.map(lambda n: 1 / n, [1, 0, 2])
    assert workers.map(abs, [-1, -2]) == [1, 2]


def test_a_fold_learns_as_if_its_held_out_cases_did_not_exist(workers):
    """Under costs the weights depend on the classes' shares, and with weights on their totals."""
    write_application(Path("t"), 7, cases=301, weights=True, n_classes=2)
    write(costs="c0, c1: 7")
    view, lines = load().data.view(), np.array(Path("t.data").read_text().splitlines())
    result = cross_validate(view, Pipeline(C50Parameters()), 3, 0, workers)
    for number, fold in enumerate(result.folds):
        write(data="\n".join(lines[c50_folds(view.labels, 3, 0) != number]))
        alone = learn(load().data.view(), C50Parameters(), workers).classifier
        assert np.array_equal(alone.frequencies, fold.fit.training.classifier.frequencies)


def test_numbers_are_read_alike_in_any_locale(monkeypatch):
    command = ["localedef", "-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"]
    try:
        subprocess.run(command, check=True, capture_output=True)
    except OSError, subprocess.CalledProcessError:
        pytest.skip("no German locale can be made here")
    monkeypatch.setenv("LOCPATH", str(Path.cwd()))
    numbers = ["1.5", "1.2345678901234567890123456", "1.5e-30", "0.000000000000000000000000025"]
    write(names="a, b.\nx: continuous.", data="".join(f"{number},a\n" for number in numbers))
    expected, usual = table(load().data), locale.setlocale(locale.LC_NUMERIC)
    locale.setlocale(locale.LC_NUMERIC, "de_DE.UTF-8")
    try:
        assert table(load().data) == expected
    finally:
        locale.setlocale(locale.LC_NUMERIC, usual)
    assert expected["x"] == pytest.approx(list(map(float, numbers)), rel=1e-6, abs=0)


@pytest.mark.parametrize("number", [-np.inf, np.inf, -1e39])
def test_an_infinite_number_is_refused_rather_than_taken_for_not_applicable(c45py, number):
    write(names="a, b.\nx: continuous.", data="1,a\n2,b\n" * 5, cases=f"{number},a\n")
    with pytest.raises(InputError, match="attribute 'x'"):
        column_of(load().schema.attributes[0], np.array([1, number]))
    c45py("-f t")
    assert c45py("predict -f t").status == 1
    write(data=f"1,a\n{number},b\n")
    assert c45py("-f t").status == 1


@pytest.mark.parametrize(
    ("membership", "files", "expected"),
    [
        ("0::/", {"cpu.max": "max 100000"}, 64),
        ("0::/", {"cpu.max": "250000 100000"}, 3),
        ("0::/a/b", {"a/cpu.max": "50000 100000", "a/b/cpu.max": "max 100000"}, 1),
        ("3:cpu,cpuacct:/", {"cpu/cpu.cfs_quota_us": "400", "cpu/cpu.cfs_period_us": "100"}, 4),
        ("3:cpu:/", {"cpu/cpu.cfs_quota_us": "-1", "cpu/cpu.cfs_period_us": "100"}, 64),
        ("", {}, 64),
    ],
)
def test_threads_keep_within_a_cgroups_quota(monkeypatch, membership, files, expected):
    for name, content in {"membership": membership, **files}.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(content and content + "\n")
    monkeypatch.setattr(cpus, "MEMBERSHIPS", Path("membership"))
    monkeypatch.setattr(cpus, "CGROUPS", Path())
    monkeypatch.setattr("os.process_cpu_count", lambda: 64)
    assert cpus.available_cpus() == expected
