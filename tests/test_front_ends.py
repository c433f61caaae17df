"""Python and the command line are one product: each is the other's oracle."""

import io
import shutil
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from conftest import rows, write
from support.frames import mixed_frame
from support.reference_data import ROOT

from c45py import (
    C45Classifier,
    C50Classifier,
    CFSSelector,
    ForestClassifier,
    FuzzyRoughSelector,
    FuzzyTreeClassifier,
    MRMRSelector,
    NaiveBayesClassifier,
    ScorecardClassifier,
    SmallTreeClassifier,
    WinnowSelector,
    WrapperSelector,
    load,
    read_stem,
)

MODELS = {
    "": C50Classifier(),
    "-r -u 3": C50Classifier(rules=True, bands=3),
    "-t 4 -m 5 -c 10": C50Classifier(trials=4, min_cases=5, confidence=10),
    "-s -p -g": C50Classifier(subsets=True, soft_thresholds=True, global_pruning=False),
    "-w": C50Classifier(winnow=True),
    "--balance --calibrate": C50Classifier(balance=True, calibrate=True),
    "--learner c4.5": C45Classifier(),
    "--max-leaves 6 -I 3": SmallTreeClassifier(max_leaves=6, random_state=3),
    "--max-rules 5": ScorecardClassifier(max_rules=5),
    "--learner forest": ForestClassifier(),
    "--learner naive-bayes --discretise": NaiveBayesClassifier(discretise=True),
    "--learner fuzzy-id3 --depth 3 -r": FuzzyTreeClassifier(depth=3, rules=True),
    "--learner fuzzy-rough-id3 --depth 2": FuzzyTreeClassifier(depth=2, rough=True),
}


@pytest.fixture
def imported(c45py):
    """The mixed frame, as the stem t by way of Parquet; and other rows, as new.csv."""
    (X, y), new = mixed_frame(), mixed_frame(200, seed=1)[0]
    X.assign(risk=y).to_parquet("t.parquet")
    new.to_csv("new.csv", index=False)
    assert c45py("import t.parquet --target risk -f t").status == 0
    return X, y, new


def assert_scores_alike(c45py, model, X, path, cases):
    scored = pd.DataFrame(rows(c45py("predict --probabilities --explain --model", path, cases)))
    assert scored["predicted"].tolist() == model.predict(X).tolist()
    assert scored["explanation"].tolist() == model.explain(X).tolist()
    table = scored[[f"p({name})" for name in model.classes_]].to_numpy(float)
    assert np.allclose(table, model.predict_proba(X), rtol=0, atol=1.1e-6)


@pytest.mark.parametrize("options", MODELS)
def test_a_frame_gives_the_model_that_its_parquet_file_does(c45py, imported, options):
    X, y, new = imported
    model, built = MODELS[options].fit(X, y), c45py("-f t --model theirs", options)
    assert model.report() in built.out
    model.save("ours")
    for path in ("ours", "theirs"):
        assert_scores_alike(c45py, model, new, path, "new.csv")
        loaded = load(path)
        assert np.array_equal(loaded.predict(new), model.predict(new))
        table = loaded.predict_proba(new)
        assert np.allclose(table, model.predict_proba(new), rtol=0, atol=1e-6)
        for row in range(0, 200, 9):
            assert np.allclose(loaded.predict_proba(new[row : row + 1]), table[row], atol=1e-9)
        assert type(loaded) is type(model)
        assert loaded.fit(X, y).report() == model.report()


@pytest.mark.parametrize("stem", ["golf", "vote", "hypothyroid"])
@pytest.mark.parametrize("options", ["", "-r -u 3", "-t 4 -m 5 -c 10"])
@pytest.mark.filterwarnings("ignore:boosting stopped early", "ignore:the tree is a single leaf")
def test_a_stem_gives_the_same_model(c45py, samples, stem, options):
    assert MODELS[options].fit(*read_stem(stem)).report() in c45py("-f", stem, options).out


def test_a_loaded_model_computes_its_formulas(c45py, samples):
    write(names="c.\na: continuous.\nb: continuous.\nsum := a + b.\nid: label.\nc: no, yes.\n")
    X = pd.DataFrame(np.random.default_rng(0).integers(0, 50, (200, 2)), columns=["a", "b"])
    y = np.where(X.a + X.b > 50, "yes", "no")
    X.assign(id=X.index, c=y).to_csv("t.data", header=False, index=False)
    assert "sum" in c45py("-f t").body
    assert load("t.tree").predict(X).tolist() == y.tolist()
    assert list(read_stem("t")[0]) == ["a", "b", "sum"]


def test_read_stem_gives_each_type(c45py):
    names = "p, n.\nd: date.\nt: time.\ns: timestamp.\nx: continuous.\ng: [ordered] l, m, h.\n"
    first = "2020/02/29,13:04:05,2021/01/02 03:04:00,1.5,h,n\n"
    write(names=names, data=first + "?,?,?,?,?,p\nN/A,N/A,N/A,N/A,N/A,p\n", test=first)
    X, y = read_stem("t")
    shown = ["2020-02-29 00:00:00", "13:04:05", "2021-01-02 03:04:00", "1.5", "h"]
    assert list(map(str, X.iloc[0])) == list(map(str, read_stem("t", "test")[0].iloc[0])) == shown
    assert X.iloc[1].isna().all() and (X.iloc[2] == "N/A").all() and y.tolist() == [*"npp"]
    write(data=5 * (first + "N/A,N/A,N/A,N/A,N/A,p\n" + first.replace("1.5,h,n", "2,h,p")))
    assert C50Classifier().fit(*read_stem("t")).report() in c45py("-f t").out


def test_costs(c45py, samples):
    write("hypothyroid", costs="negative, hypothyroid: 20\n")
    costs = {("negative", "hypothyroid"): 20}
    with pytest.warns(UserWarning, match="give the classifier costs="):
        model = C50Classifier(costs=costs).fit(*read_stem("hypothyroid"))
    assert model.report() in c45py("-f hypothyroid").out
    assert load("hypothyroid.tree").costs == costs
    test = read_stem("hypothyroid", "test")[0]
    assert_scores_alike(c45py, model, test, "hypothyroid.tree", "hypothyroid.test")


def test_whole_weights_repeat_rows_and_others_are_case_weights(c45py):
    X, y = mixed_frame()
    counts = np.random.default_rng(0).integers(0, 4, len(X))
    repeated = X.index.repeat(counts)
    expected = C50Classifier().fit(X.loc[repeated], y[repeated]).report()
    with pytest.warns(UserWarning, match="repeat rows"):
        assert C50Classifier().fit(X, y, counts).report() == expected
    weighted = X.assign(**{"case weight": counts + 0.5})
    weighted.assign(risk=y).to_parquet("t.parquet")
    c45py("import t.parquet --target risk -f t")
    model = C50Classifier().fit(X, y, counts + 0.5)
    assert model.report() in c45py("-f t").out
    assert model.report() == C50Classifier().fit(weighted, y).report()
    model.save("ours")
    assert list(load("ours").feature_names_in_) == list(X)


def test_groups(c45py):
    X, y = mixed_frame()
    groups = [f"p{number // 3}" for number in X.index]
    X.assign(patient=groups, risk=y).to_parquet("t.parquet")
    c45py("import t.parquet --target risk -f t --type patient=label")
    c45py("-f t --calibrate")
    expected, model = load("t.tree").predict_proba(X), C50Classifier(calibrate=True)
    assert np.allclose(model.fit(X, y, groups=groups).predict_proba(X), expected, atol=1e-6)
    assert not np.allclose(model.fit(X, y).predict_proba(X), expected, atol=1e-6)


@pytest.mark.parametrize(
    ("options", "selector"),
    {
        "cfs --search greedy": CFSSelector(search="greedy"),
        "wrapper --learner naive-bayes": WrapperSelector(estimator=NaiveBayesClassifier()),
        "mrmr --keep 4": MRMRSelector(keep=4),
        "fuzzy-rough": FuzzyRoughSelector(),
        "winnow -m 5": WinnowSelector(estimator=C50Classifier(min_cases=5)),
    }.items(),
)
def test_selectors_choose_what_the_command_does(c45py, samples, options, selector):
    kept = c45py("-f vote --json --select", options).json["selection"]["selected"]
    assert sorted(selector.fit(*read_stem("vote")).get_feature_names_out()) == sorted(kept)


@pytest.mark.parametrize("options", ["", "-r -u 3"])
def test_exports_and_rules_match_the_command(c45py, imported, options):
    MODELS[options].fit(*imported[:2]).save("ours")
    model, command = load("ours"), "export --model ours --to"
    for target in ("sql", "python", "dot", "json", "csv"):
        assert model.export(target) == c45py(command, target).out
    query = model.export("sql", dialect="postgres", table="a.b", probabilities=True, strict=True)
    assert (
        query == c45py(command, "sql --dialect postgres --table a.b --probabilities --strict").out
    )
    pd.testing.assert_frame_equal(model.rules(), pd.read_csv(io.StringIO(model.export("csv"))))
    for target, given in [("xml", {}), ("sql", {"dialect": "x"}), ("dot", {"strict": True})]:
        with pytest.raises(ValueError, match=r"none of|only for"):
            model.export(target, **given)


def test_models_of_every_format_version_load(samples):
    shutil.copytree(ROOT / "tests" / "models", "models")
    paths = [p for p in Path("models").rglob("*") if p.suffix in (".tree", ".rules", ".json")]
    paths.remove(Path("models/classes.json"))
    assert paths
    for path in paths:
        stem = "golf" if path.name.startswith("golf") else "models/format-1/toy"
        model = load(path, stem if path.parent.name == "format-1" else None)
        blank = pd.DataFrame(dict.fromkeys(model.feature_names_in_, (None,)))
        assert model.predict(blank)[0] in model.classes_ and model.report()


def test_a_damaged_file_is_a_value_error():
    write(json="{")
    with pytest.raises(ValueError, match="damaged"):
        load("t.json")
