"""scikit-learn's conventions, and the estimators as a good guest in a process."""

import json
import os
import pickle
import re
import signal
import subprocess
import sys
import threading
from pathlib import Path

import joblib
import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone, is_classifier
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import load_iris, make_classification
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.utils.estimator_checks import check_estimator
from support.frames import mixed_frame
from support.reference_data import ROOT

import c45py
from c45py import C50Classifier, CFSSelector
from c45py.estimators import scoring

ESTIMATORS = [getattr(c45py, name)() for name in c45py.__all__ if name[0].isupper()]
VARIANTS = [
    C50Classifier(rules=True),
    C50Classifier(trials=5),
    C50Classifier(soft_thresholds=True, subsets=True, calibrate=True),
    c45py.FuzzyTreeClassifier(rules=True, rough=True),
]
IRIS = load_iris(return_X_y=True)


def python(script):
    return subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)


@pytest.mark.filterwarnings("ignore::UserWarning")
@pytest.mark.parametrize("estimator", ESTIMATORS + VARIANTS, ids=repr)
def test_scikit_learns_checks(estimator):
    check_estimator(estimator)


def test_a_search_over_a_pipeline_keeps_the_columns_types():
    X, y = mixed_frame()
    grid = {"c50classifier__min_cases": np.array([2, 10]), "c50classifier__rules": [False, True]}
    search = GridSearchCV(make_pipeline(CFSSelector(), C50Classifier()), grid, cv=3).fit(X, y)
    selector, model = search.best_estimator_
    pd.testing.assert_frame_equal(selector.transform(X), X.loc[:, selector.get_support()])
    assert list(model.feature_names_in_) == list(selector.get_feature_names_out())
    model.save("best")  # with NumPy's integer among its parameters
    assert c45py.load("best").min_cases == search.best_params_["c50classifier__min_cases"]


def test_calibration_by_scikit_learn():
    X, y = mixed_frame()
    calibrated = CalibratedClassifierCV(C50Classifier(trials=3), cv=3).fit(X, y)
    assert calibrated.score(*mixed_frame(seed=1)) > y.value_counts(normalize=True).max()


@pytest.mark.parametrize("backend", ["loky", "threading"])
def test_joblib_changes_nothing(backend):
    X, y = mixed_frame()
    with joblib.parallel_config(backend):
        scores = cross_val_score(C50Classifier(trials=3), X, y, n_jobs=2)
    assert list(scores) == list(cross_val_score(C50Classifier(trials=3, n_jobs=1), X, y))


def test_threads_can_share_a_model():
    X, y = mixed_frame()
    model = C50Classifier().fit(X, y)
    jobs = (joblib.delayed(model.predict_proba)(X[at : at + 50]) for at in range(0, len(X), 50))
    parts = joblib.Parallel(4, prefer="threads")(jobs)
    assert np.array_equal(np.concatenate(parts), model.predict_proba(X))


@pytest.mark.parametrize("output", ["pandas", "polars"])
def test_set_output(output):
    X, y = load_iris(return_X_y=True, as_frame=True)
    chosen = CFSSelector().set_output(transform=output).fit(X, y).transform(X.iloc[:, ::-1])
    assert type(chosen).__module__.startswith(output)
    assert list(chosen.columns) == ["petal length (cm)", "petal width (cm)"]
    assert np.array_equal(chosen.to_numpy(), X.to_numpy()[:, 2:])


def test_a_pickle_does_not_hold_the_cases():
    X = np.random.default_rng(0).random((20_000, 5))
    model = C50Classifier().fit(X, X[:, 0] > 0.5)
    expected, content = model.predict_proba(X), pickle.dumps(model)
    assert len(content) < 10_000
    assert np.array_equal(pickle.loads(content).predict_proba(X), expected)
    assert pickle.loads(content).report() == model.report()


def test_rules_is_a_parameter_and_a_method():
    model = C50Classifier(rules=True)
    assert model.rules and not C50Classifier().rules and repr(model) == "C50Classifier(rules=True)"
    assert clone(model).get_params()["rules"] is True
    assert "Rule 1" in model.fit(*IRIS).report() and len(model.rules()) == 4
    assert "Rule 1" not in model.set_params(rules=False).fit(*IRIS).report()


@pytest.mark.parametrize("options", [{"rules": True}, {"trials": 10}, {"rules": True, "trials": 4}])
def test_the_class_predicted_is_the_argmax(options):
    model, new = C50Classifier(**options).fit(*mixed_frame()), mixed_frame(2000, seed=1)[0]
    table = model.predict_proba(new)
    assert np.array_equal(model.classes_[table.argmax(axis=1)], model.predict(new))
    assert np.allclose(table.sum(axis=1), 1)


@pytest.mark.parametrize("options", [{}, {"subsets": True}, {"costs": {("low", "high"): 5}}])
@pytest.mark.parametrize("layout", ["mixed", "float64", "float32"])
def test_finding_leaves_gives_what_the_classifier_does(options, layout, monkeypatch):
    (X, y), new = mixed_frame(3000), mixed_frame(40_000, seed=1)[0]
    if layout != "mixed":
        X, new = (each.iloc[:, :3].to_numpy(layout, na_value=np.nan) for each in (X, new))
    model = C50Classifier(**options, n_jobs=2).fit(X, y)
    quick = model.predict(new), model.predict_proba(new)
    monkeypatch.setattr(scoring, "leaf_finder", lambda *arguments: None)
    model = pickle.loads(pickle.dumps(model))
    assert np.array_equal(model.predict(new), quick[0])
    assert np.array_equal(model.predict_proba(new), quick[1])


@pytest.mark.parametrize("estimator", [C50Classifier(), c45py.ForestClassifier()], ids=repr)
def test_importances_find_the_columns_that_matter(estimator):
    X = np.random.default_rng(0).random((500, 5))
    shares = estimator.fit(X, (X[:, 1] > 0.5) & (X[:, 3] > 0.3)).feature_importances_
    assert set(np.flatnonzero(shares > 0.05)) == {1, 3} and shares.sum() == pytest.approx(1)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"trials": 0}, "trials must be a whole number of at least 1"),
        ({"bands": 3}, "rules must be True"),
        ({"rules": "yes"}, "rules must be False or True"),
        ({"winnow": "no"}, "winnow must be"),
        ({"n_jobs": 0}, "n_jobs must be"),
        ({"random_state": "x"}, "random_state must be"),
        ({"costs": [[0, 1], [1, 0]]}, "must be a dict"),
        ({"costs": {(0, "1"): 2}}, "'1', which is not a class"),
        ({"costs": {(0, 1): -2}}, "must be 0 or a number"),
        ({"costs": {(0, 1): 2}, "balance": True}, "give only one"),
    ],
)
def test_bad_parameters(options, message):
    with pytest.raises(ValueError, match=message):
        C50Classifier(**options).fit(*IRIS)


def test_notes_are_warnings_in_pythons_terms_at_the_callers_line():
    with pytest.warns(UserWarning, match=r"single leaf.*\(min_cases lowers it\)") as caught:
        C50Classifier(min_cases=100).fit(*IRIS)
    assert caught[0].filename == __file__


def test_an_interrupt_stops_a_fit():
    X, y = make_classification(400_000, random_state=0, flip_y=0.2)  # boosting may stop early
    model, before = C50Classifier(trials=10_000), threading.active_count()
    timer = threading.Timer(0.3, os.kill, (os.getpid(), signal.SIGINT))
    usual = signal.signal(signal.SIGINT, signal.default_int_handler)  # a background job has none
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            model.fit(X, y)
    finally:
        timer.cancel()
        timer.join()
        signal.signal(signal.SIGINT, usual)
    assert threading.active_count() <= before and not hasattr(model, "classes_")
    assert model.set_params(trials=1).fit(*IRIS).score(*IRIS) > 0.9


def test_it_leaves_signals_and_the_environment_alone():
    done = python(
        "import os, signal, pandas, sklearn.datasets as d\n"
        "state = lambda: (dict(os.environ), [signal.getsignal(n) for n in range(1, 32)])\n"
        "before = state()\n"
        "import c45py\n"
        "c45py.C50Classifier().fit(*d.make_classification(10_000)).save('m')\n"
        "c45py.load('m').export('sql')\n"
        "assert state() == before"
    )
    assert done.returncode == 0, done.stderr


def test_the_command_line_does_without_scikit_learn(samples):
    done = python(
        "import sys, c45py\n"
        "assert 'numpy' not in sys.modules\n"
        "sys.modules['sklearn'] = sys.modules['pandas'] = None\n"
        "from c45py.cli.main import main\n"
        "assert main(['-f', 'golf']) == main(['export', '-f', 'golf', '--to', 'sql']) == 0\n"
        "c45py.C50Classifier"
    )
    assert re.search(r"ImportError: c45py.C50Classifier needs .*c45py\[sklearn\]", done.stderr)


@pytest.mark.parametrize("model", [e for e in ESTIMATORS + VARIANTS if is_classifier(e)], ids=repr)
def test_a_notebook_shows_the_interactive_classifier(model):
    model = clone(model)
    assert "<iframe" not in model._repr_html_()
    shown = model.fit(*IRIS)._repr_mimebundle_()
    assert shown["text/html"] == model._repr_html_() and shown["text/plain"] == repr(model)
    assert shown["text/html"].startswith("<iframe") and shown["text/html"].count("<") == 2


def test_the_guide(samples, capsys):
    """Its blocks of Python run in turn, and each prints the block of text that follows it."""
    guide, scope = (ROOT / "docs" / "python.md").read_text(), {}
    blocks = re.findall(r"```python\n(.*?)```\n(?:\n```text\n(.*?)```)?", guide, re.DOTALL)
    assert len(blocks) > 4
    for code, shown in blocks:
        exec(code, scope)
        pattern = "(?s:.*)".join(map(re.escape, re.split(r"(?m)^\.\.\.\n", shown)))
        assert re.fullmatch(pattern, capsys.readouterr().out), code


def test_the_notebooks_cells_run(monkeypatch):
    path, scope = ROOT / "docs" / "example.ipynb", {}
    Path("docs").mkdir()
    Path("sample_data").symlink_to(ROOT / "sample_data")
    monkeypatch.chdir("docs")
    for cell in json.loads(path.read_text())["cells"]:
        if cell["cell_type"] == "code":
            exec("".join(cell["source"]), scope)
    assert "model" in scope
