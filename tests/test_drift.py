"""The model's summary of its training cases, and the check of a batch against it."""

import json
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.feeds import gross_in, split_and_train
from support.synthetic import write_application

from c45py._kernels.core.counting import count_codes
from c45py.evaluate.drift import Drift
from c45py.kinds.table import load_model, model_file
from c45py.learn.parameters import BayesParameters, C50Parameters
from c45py.models.summary import summarise_training
from c45py.report.drift import drift_record, drift_table

NAMES = """no, yes.
age: continuous.
income: continuous.
gain: continuous.
flag: continuous.
plan: basic, plus, gold.
city: discrete 20.
day: date.
unused: ignore.
ratio := income / age.
"""


def customers(seed, count=1000):
    rng = np.random.default_rng(seed)
    columns = {
        "age": rng.integers(18, 80, count),
        "income": rng.lognormal(10, 0.6, count).round(2),
        "gain": (rng.random(count) < 0.08) * rng.integers(500, 9000, count),
        "flag": rng.integers(2, size=count),
        "plan": rng.choice(["basic", "plus", "gold"], count, p=[0.5, 0.3, 0.2]),
        "city": rng.choice(["Ayr", "Bath", "Cork"], count),
        "day": np.datetime64("2024-01-01") + rng.integers(300, size=count).astype("m8[D]"),
        "unused": rng.random(count),
    }
    return columns | {"class": np.where(columns["age"] > rng.normal(50, 5, count), "yes", "no")}


def as_table(columns):
    lines = [columns, *zip(*columns.values(), strict=True)]
    return "".join(",".join(map(str, line)) + "\n" for line in lines)


@pytest.fixture
def score(c45py):
    """Scores 1,000 new customers, after some changes to their columns."""
    write(names=NAMES, data=as_table(customers(0)))
    assert c45py("-f t --learner naive-bayes --discretise --model m").status == 0

    def run(changes, options="", count=1000):
        columns = customers(1, count)
        changed = {name: np.broadcast_to(it, count) for name, it in changes(columns).items()}
        write(cases=as_table(columns | changed))
        return c45py("predict --model m t.cases", options)

    return run


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (lambda c: {"income": ""}, "'income' is unknown in 100% of the cases (0% in training)"),
        (lambda c: {"plan": ""}, "it may have arrived blank"),
        (lambda c: {"income": c["income"] * 100}, "'income' is out of its usual range in 100%"),
        (lambda c: {"income": c["income"] / 1000}, "it may be in other units"),
        (lambda c: {"gain": c["gain"] / 100}, "'gain' is out of its usual range"),
        (lambda c: {"flag": c["flag"] / 100}, "'flag' is out of its usual range"),
        (lambda c: {"income": 0}, "'income' has 100% of its values shifted"),
        (lambda c: {"age": c["income"], "income": c["age"]}, "swapped with 'income'"),
        (lambda c: {"plan": c["city"], "city": c["plan"]}, "with another column's values"),
        (lambda c: {"plan": "gold"}, "'plan' is 'gold' in 100% of the cases (2"),
        (lambda c: {"age": 20}, "the predicted class is 'no' in"),
        (lambda c: {"day": ""}, "'day' is unknown"),
    ],
)
def test_a_broken_column_is_named_with_its_likely_cause(score, changes, words):
    result = score(changes)
    assert (result.status, result.out.count("\n")) == (0, 1001)
    assert words in result.err
    named = {name for name in [*customers(0, 1), "ratio"] if f"column '{name}'" in result.err}
    assert named == changes(customers(0, 1)).keys()
    write(out="earlier")
    assert score(changes, "--strict -o t.out").status == 1
    assert Path("t.out").read_text() == "earlier"


@pytest.mark.parametrize(
    ("changes", "options", "count"),
    [
        (lambda c: {}, "", 20_000),
        (lambda c: {"day": "2026-05-01", "unused": "", "class": ""}, "", 1000),
        (lambda c: {"income": c["income"] * 1.1}, "", 20_000),
        (lambda c: {"income": ""}, "", 9),
        (lambda c: {"age": 20}, "--allow-drift age", 1000),
        (lambda c: {"age": 20, "plan": ""}, "--allow-drift all", 1000),
    ],
)
def test_what_is_usual_mild_or_allowed_passes_in_silence(score, changes, options, count):
    assert score(changes, f"--strict {options}", count)[::2] == (0, "")


def test_a_ranked_list_is_not_started_if_the_check_fails(score):
    assert score(lambda c: {"age": ""}, "--strict --rank-by yes --top 3")[:2] == (1, "")


def test_a_model_without_a_summary_is_not_checked(score):
    score(lambda c: {})
    Path("m").write_bytes(b"".join(model_file(load_model("m", None, print)._replace(summary=None))))
    assert score(lambda c: {"age": ""}, "--strict")[::2] == (0, "")


@pytest.mark.parametrize(("n_training", "width"), [(15, 4), (60, 300), (2000, 40)])
@pytest.mark.parametrize("parameters", [C50Parameters(trials=3), BayesParameters()])
def test_sound_batches_are_quiet_99_times_in_100(workers, parameters, n_training, width):
    rng, count = np.random.default_rng(n_training), n_training + 3000
    numbers = rng.lognormal(size=(count, width)) * (rng.random((count, width)) < rng.random(width))
    cells = np.where(rng.random((count, width)) < rng.random(width) / 3, "?", numbers.round(1))
    labels = np.where(numbers[:, :3].sum(axis=1) > rng.exponential(2, count), "a", "b")
    names = "".join(f"x{n}: {'continuous' if n % 4 else 'discrete 999'}.\n" for n in range(width))
    data = "".join(",".join(row) + "\n" for row in np.column_stack([cells, labels]).tolist())
    write(names="a, b.\n" + names, data=data)
    view, alarms = load().data.view(), []
    for _ in range(20):
        model, rest = split_and_train(view, n_training, parameters, rng, workers)
        for size in (1, 10, 40, 300, 3000):
            batch = rest.take(rng.choice(3000, size, replace=False))
            alarms.append(bool(gross_in(model, batch, workers)))
    assert sum(alarms) <= 1


def test_a_model_that_has_learnt_noise_by_heart_is_quiet(workers):
    rng = np.random.default_rng(0)
    columns = {f"x{n}": rng.normal(size=4000).round(3) for n in range(20)}
    labels = rng.choice([*"abcdefghijk"], 4000, p=[0.5, *[0.05] * 10])
    names = ", ".join("abcdefghijk") + ".\n" + "".join(f"{name}: continuous.\n" for name in columns)
    write(names=names, data=as_table(columns | {"class": labels}))
    model, rest = split_and_train(load().data.view(), 1000, C50Parameters(trials=30), rng, workers)
    assert not gross_in(model, rest, workers)


def test_the_figures_are_those_of_the_cases_however_they_are_added(score, workers):
    model, old, new = load_model("m", None, print), customers(0), customers(1)
    new |= {"income": np.where(np.arange(1000) < 250, np.nan, new["income"] * 3)}
    write(data=as_table(new).replace("nan", "?"))
    view, drift = load().data.view(), Drift(model)
    for part in np.array_split(np.arange(1000)[::-1], 3):
        drift.add(view.take(part), model.classifier.predict(view.take(part), workers).labels)
    record = json.loads(json.dumps(drift_record(drift.departures(), model.schema), allow_nan=False))
    found = {each["attribute"]: each for each in record["attributes"]}
    income, (low, *_, high) = found["income"], model.summary.attributes[1].cuts
    assert (record["gross"], income["fault"], found["age"]["gross"]) == (True, "unknowns", False)
    assert income["unknown"] == {"training": 0, "batch": 0.25}
    for key, numbers in (("training", old["income"]), ("batch", new["income"][250:])):
        outside = np.mean((numbers <= low) | (numbers > high))
        assert income["out_of_range"][key] == pytest.approx(outside)
        assert income["median"][key] == pytest.approx(np.median(numbers), rel=0.1)
    gaps = [np.mean(old["plan"] == it) - np.mean(new["plan"] == it) for it in set(old["plan"])]
    assert found["plan"]["distance"] == pytest.approx(np.abs(gaps).sum() / 2)
    table = drift_table(drift.departures())
    assert (table.rows[1][:2], table.marks[1]) == (["income", "25.0% (0.0%)"], "gross")
    assert len(table.rows) == len(found) + 1


def test_the_summary_gives_away_no_case(c45py):
    columns = customers(0)
    columns["city"][:4], columns["income"][0] = "Ely", 98765432.1
    write(names=NAMES, data=as_table(columns))
    c45py("-f t --learner naive-bayes --model m")
    summary = json.loads(Path("m").read_text())["summary"]
    cuts = summary["attributes"]["income"]["cuts"]
    assert "Ely" not in json.dumps(summary)
    assert not set(cuts) & set(columns["income"].tolist())
    assert max(cuts) < 200_000


@pytest.mark.parametrize("options", ["", "-b 3 -r", "--learner fuzzy-id3 --depth 2"])
def test_the_summary_reads_back_and_is_of_the_attributes_used(c45py, workers, options):
    write_application(Path("t"), 4, cases=700, unknown=0.1, not_applicable=0.1)
    c45py("-f t --model m", options)
    model, view = load_model("m", "t", print), load().data.view()
    assert [*model.summary.attributes] == model.classifier.tested_attributes
    assert model.summary == summarise_training(
        model.classifier, view.take(np.arange(700)[::-1]), workers
    )


def test_the_summary_does_not_depend_on_the_order_of_the_rows(c45py):
    lines, summaries = [f"v{n % 50},{n % 7},{'ab'[n % 2]}\n" for n in range(500)], []
    for data in (lines, lines[::-1]):
        write(names="a, b.\nv: discrete 50.\nx: continuous.", data="".join(data))
        c45py("-f t --learner naive-bayes --model m")
        summaries.append(load_model("m", None, print).summary)
    assert summaries[0] == summaries[1]


@pytest.mark.parametrize("scale", [1e-320, 1e-30, -1, 3.4e38 / 50, -3.4e38 / 50])
def test_numbers_of_any_size_are_summarised(c45py, scale):
    data = "".join(f"{n * scale!r},{'ab'[n > 25]}\n" for n in range(51))
    write(names="a, b.\nx: continuous.", data=data * 3)
    c45py("-f t")
    assert c45py("predict -f t t.data --strict")[::2] == (0, "")


@pytest.mark.parametrize(
    "change", [{"counts": (1, 2)}, {"cuts": (2.0, 1.0)}, {"categories": ("gold",)}], ids=str
)
def test_an_impossible_summary_is_refused(score, change):
    model = load_model("m", None, print)
    model.summary.attributes[0] = model.summary.attributes[0]._replace(**change)
    Path("m").write_bytes(b"".join(model_file(model)))
    assert "m is damaged" in score(lambda c: {}).err


@pytest.mark.parametrize(("kind", "n_codes"), [("u1", 3), ("u1", 256), ("u2", 999), ("u4", 70_000)])
@pytest.mark.parametrize("count", [0, 239, 240, 5000])
def test_codes_are_counted_as_numpy_counts_them(kind, n_codes, count):
    codes = np.random.default_rng(count).integers(n_codes, size=count).astype(kind)
    codes[:500] = n_codes - 1
    assert np.array_equal(count_codes(codes, n_codes), np.bincount(codes, minlength=n_codes))


def test_a_date_that_arrives_as_not_applicable_is_noticed(c45py):
    rows = [f"2024-01-{day % 28 + 1:02},{'ab'[day % 28 > 13]}\n" for day in range(300)]
    write(names="a, b.\nday: date.", data="".join(rows) + "N/A,a\n" * 10, cases="N/A,?\n" * 100)
    c45py("-f t")
    assert "column 'day'" in c45py("predict -f t").err
