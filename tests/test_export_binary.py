"""The exports of small trees, scorecards and forests."""

import base64
import itertools
import json
import math
import random
import re
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import rows, write
from support.drawings import drawn_texts, needs_graphviz
from support.exported import (
    Table,
    by_predict,
    by_sql,
    differences,
    faults,
    ignore,
    run,
    sample_cases,
    texts,
    tolerance_for,
    train,
)
from support.synthetic import write_application

from c45py._kernels.format.case_lines import escaped
from c45py.data.schema import FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from c45py.export.sql import forest
from c45py.export.sql.dialects.table import DIALECTS
from c45py.kinds.table import find_model, kind_of, load_model
from c45py.models.files.fingerprint import checksum
from c45py.models.scorecard import PointsRule
from c45py.models.value_sets import ValueSet

STEM = Path("t")
TREE, CARD, FOREST = "--max-leaves 12", "--max-rules 8", "--learner forest"
SMALL, KINDS = [TREE, CARD], [TREE, CARD, FOREST]


def alter(**fields):
    """Saves the classifier with other parts."""
    path = find_model("t", False, ignore)
    model = load_model(path, "t", ignore)
    classifier, record = model.classifier._replace(**fields), json.loads(Path(path).read_text())
    record["classifiers"] = [kind_of(classifier).exported_record(classifier, model.schema)]
    del record["checksum"], record["summary"]  # the summary is of the attributes tested before
    Path(path).write_text(json.dumps(record | {"checksum": checksum(json.dumps(record).encode())}))


def rule(points, *conditions):
    return PointsRule(conditions, np.array(points), np.ones(len(points)))


@pytest.mark.parametrize("kind", SMALL)
@pytest.mark.parametrize("seed", range(6))
def test_random_applications(scorer, kind, seed):
    write_application(STEM, seed, 400, 0.1, 0.1, seed % 4 == 0, seed % 3 == 0, 2 + seed // 2)
    run("-f", STEM, *kind.split(), *["--balance"] * (seed % 3 == 1))
    assert faults(scorer, STEM, sample_cases(STEM, 150, seed)) == []


@pytest.mark.parametrize(("seed", "n_classes"), [(0, 2), (1, 4), (5, 3)])
def test_random_forests(scorer, seed, n_classes):
    write_application(STEM, seed, 200, 0.1, 0.1, seed == 0, seed == 0, n_classes)
    run("-f", STEM, *FOREST.split(), *["--balance"] * (seed == 1))
    assert faults(scorer, STEM, sample_cases(STEM, 20, seed)) == []


@pytest.mark.parametrize("kind", KINDS)
def test_formulas_dates_and_many_values(scorer, kind):
    rng, lines, values = random.Random(0), [], [f"v{n}" for n in range(300)]
    for _ in range(150):
        day, x, y = rng.randrange(1, 29), rng.randrange(99), rng.choice([*range(9), "N/A"])
        code = rng.randrange(0, 300, rng.choice([7, 50]))
        label = (day > 14) + (y in (0, "N/A") or x > 12 * y) + (code % 100 == 0) > 1
        lines.append(f"2024-02-{day:02},{x},{y},v{code},{label}")
    names = f"False, True.\nday: date.\nx: continuous.\ny: continuous.\nv: {','.join(values)}.\n"
    formulas = "ratio := x / y.\nabsent := y = N/A.\nattributes excluded: x, y.\n"
    train(names + formulas, lines, *kind.split())
    assert all(
        name in run("export", "-f", STEM, "--to", "sql") for name in ("day#", "ratio#", "v#")
    )
    assert faults(scorer, STEM, sample_cases(STEM, 12 if kind == FOREST else 150)) == []


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("labels", ["abb", "ba"])
def test_a_classifier_without_tests(scorer, kind, labels):
    train("a, b.\nx: continuous.\n", [f"1,{label}" for label in labels], *kind.split())
    cases = texts(x=["1", None, "1"])
    assert by_predict(STEM, cases)[0][0] == ("a" if labels == "ba" else "b")
    assert faults(scorer, STEM, cases) == []


@pytest.mark.parametrize("kind", KINDS)
def test_users_text_stays_text(scorer, kind):
    words = ["it's", '"""', "back\\", "--x;/*", "${a}", "\N{CAT}", "{0}%s"]
    name, listed = "a\"b'`\\ --", ", ".join(map(escaped, words))
    lines = [f"{escaped(word)},{escaped(word)}" for word in words[:3] for _ in range(9)]
    train(f"{listed}.\n{escaped(name)}: {listed}.\n", lines, *kind.split())
    assert faults(scorer, STEM, Table([name], ["TEXT"], [[word] for word in words[:4]])) == []


def test_the_query_without_probabilities(database):
    write_application(STEM, 2, 60, 0.1, 0.1)
    cases = sample_cases(STEM, 10)
    for kind in KINDS:
        run("-f", STEM, *kind.split())
        for ours, theirs in zip(
            by_sql(database, STEM, cases), by_predict(STEM, cases), strict=True
        ):
            assert ours == pytest.approx(theirs[:2], abs=1e-5)


@pytest.mark.parametrize("has_not_applicable", [False, True])
def test_every_shape_of_test(scorer, has_not_applicable):
    specials = [(), (UNKNOWN,), (NOT_APPLICABLE,), (UNKNOWN, NOT_APPLICABLE)]
    ranges = [(), (-math.inf, 2.0), (2.0, math.inf), (1.0, 2.0), (-math.inf, math.inf)]
    tests = [ValueSet(0, codes, *ends) for codes in specials for ends in ranges]
    tests += [ValueSet(1, (*codes, *more)) for codes in specials for more in [(), (2,), (3, 4)]]
    lines = ["1,p,a", "3,q,b", *["N/A,N/A,c"] * has_not_applicable]
    train("a, b, c, d.\nx: continuous.\nv: p, q, r.\n", lines, *CARD.split())
    points = np.random.default_rng(0).integers(-3, 4, (len(tests), 4))
    alter(rules=[rule(row, test) for row, test in zip(points, tests, strict=True)])
    cases = itertools.product([None, "N/A", "1", "2", "2.5"], [None, "N/A", *"pqr"])
    assert faults(scorer, STEM, Table(["x", "v"], ["TEXT"] * 2, list(map(list, cases)))) == []


def test_a_declared_value_that_is_named_as_not_applicable(scorer):
    train("a, b.\nv: p, N/A.\n", ["p,a", "N/A,b"] * 5, *CARD.split())
    alter(rules=[rule([0, code], ValueSet(0, (code,))) for code in range(FIRST_VALUE + 2)])
    assert faults(scorer, STEM, texts(v=["p", "N/A", None])) == []


@pytest.mark.parametrize("costs", ["", "a, b: 2\nb, a: 2\nc, b: 2\nc, a: 2\n"])
def test_the_first_class_wins_a_tie_of_totals(scorer, costs):
    write(costs=costs)
    train("a, b, c.\nx: continuous.\n", ["1,a", "2,b", "3,c", "3,c"], *CARD.split())
    rules = [
        rule([3, 0, 0], ValueSet(0, (), 1.0)),
        rule([0, 0, 3], ValueSet(0, (), -math.inf, 1.0)),
    ]
    alter(start=rule([0, 3, 0]), rules=rules)
    cases = texts(x=["2", "1"])
    assert [scores[0] for scores in by_predict(STEM, cases)] == ["a", "b"]
    assert faults(scorer, STEM, cases) == []


def test_the_largest_scorecard(scorer):
    train("a, b.\nx: continuous.\n", ["1,a", "2,b", "2,a"], *CARD.split())
    alter(rules=[rule([0, (-1) ** n * 7], ValueSet(0, (), float(n))) for n in range(200)])
    assert faults(scorer, STEM, texts(x=["0", "1", "149.5", "300", None])) == []


@pytest.mark.parametrize("shape", ["deep", "bushy"])
def test_the_largest_small_trees(scorer, shape):
    train("a, b.\nx: continuous.\n", ["1,a", "2,b"], *TREE.split())
    spans, tests = [(0, 1000)], []
    for low, high in spans:
        cut = high - 1 if shape == "deep" else (low + high) // 2
        tests.append(ValueSet(0, (), -math.inf, float(cut)) if high - low > 1 else None)
        spans += [(low, cut), (cut, high)] * (high - low > 1)
    estimates = np.random.default_rng(0).dirichlet([1, 1], len(tests))
    alter(tests=tests, counts=estimates, estimates=estimates)
    assert faults(scorer, STEM, texts(x=["0", "1.5", "500", "998.5", "2000", None])) == []


def test_a_long_table_of_constants(database):
    """As one VALUES, SQLite would take it for a short one, and join it without an index."""
    count, dialect = 33_000, DIALECTS[database.dialect]
    table = dialect.rows({"n": int, "x": float}, [f"{n}, {n}e-1" for n in range(count)])
    start = f"WITH t(n, x) AS ({table}) SELECT"
    [[highest]] = database.query(f"{start} max(n + x) FROM t")[1]
    assert float(highest) == pytest.approx(1.1 * (count - 1))
    if database.dialect == "sqlite":
        join = f"EXPLAIN QUERY PLAN {start} 1 FROM t AS a CROSS JOIN t AS b WHERE b.n = a.n + 1"
        assert "USING AUTOMATIC" in str(database.query(join))


@pytest.mark.parametrize("database", ["mysql"], indirect=True)
def test_a_walk_that_outgrows_mariadbs_memory(database):
    write_application(STEM, 1, 200, 0.1, 0.1)
    run("-f", STEM, *FOREST.split())
    cases, settings = sample_cases(STEM, 5), ["SET tmp_table_size = 65536"]
    results = by_sql(database, STEM, cases, "--probabilities", settings=settings)
    assert differences(results, by_predict(STEM, cases), tolerance_for(database, STEM)) == []


def test_the_sql_has_the_printed_points(c45py, samples):
    printed = re.findall(r"->  ([-+]\d+)", c45py("-f vote", CARD).out)
    query = c45py("export -f vote --to sql").out
    start = re.findall(r"(-?\d+)  -- start\n    \+", query)
    points = re.findall(r"THEN (-?\d+) ELSE 0 END  -- rule", query)
    assert list(map(int, start + points)) == list(map(int, printed))
    assert query.startswith("-- Scores cases with 1 scorecard (rules: ")


def test_refusals_of_a_forest(c45py, samples, monkeypatch):
    c45py("-f golf", FOREST)
    monkeypatch.setattr(forest, "MOST_FIGURES", 1000)
    for target, message in (
        ("sql", r"[\d,]+ leaves and need [\d,]+ numbers, and the limit is 1,000; use --to python"),
        ("dot", "too many trees to draw or list"),
        ("csv", "too many trees to draw or list"),
    ):
        result = c45py("export -f golf --to", target)
        assert (result.status, result.out) == (1, "") and re.search(message, result.err)


def test_csv_of_a_small_tree(c45py):
    data = "1,a\n" * 19 + "1,b\n" + "2,b\n" * 20 + "3,a\n?,a\n" * 10
    write(names="a, b.\nx: continuous.\n", data=data, cases="1\n2\n3\n")
    report = c45py("-f t --max-leaves 3").out
    leaves = rows(c45py("export -f t --to csv"))
    printed = re.findall(r": (\w) \((\d+)/?(\d*)\) \[(.*)\]", report)
    assert [(r["class"], r["cover"], r["errors"], float(r["confidence"])) for r in leaves] == [
        (label, cover, errors or "0", float(share)) for label, cover, errors, share in printed
    ]
    conditions = {row["class"]: row["conditions"] for row in leaves}
    assert re.fullmatch(r"1(\.\d)? < x <= 2(\.\d)?", conditions["b"])


def test_csv_of_a_scorecard(c45py):
    train("a, =b.\nx: continuous.\n", ["1,a", "2,=b", "2,a"], *CARD.split())
    start = PointsRule([], np.array([0, -4]), np.array([30.0, 10.0]))
    conditions = [ValueSet(0, (UNKNOWN,), 1.5)]
    alter(start=start, rules=[PointsRule(conditions, np.array([0, 9]), np.array([2.0, 6.0]))])
    assert c45py("export -f t --to csv").out == (
        "trial,rule,conditions,class,cover,errors,confidence,lift,points(a),points(=b)\n"
        "0,0,always,a,40,10,0.75,1,0,-4\n"
        "0,1,x > 1.5 or unknown,'=b,8,2,0.75,3,0,9\n"
    )


@needs_graphviz
@pytest.mark.parametrize("stem", ["vote", "hypothyroid"])
def test_drawings_have_what_the_report_has(c45py, samples, stem):
    size = c45py("-f", stem, TREE, "--json").json["classifiers"][0]["size"]
    drawn = drawn_texts(c45py("export --to dot -f", stem))
    assert sum(text.endswith("]") for text in drawn) == size
    report = c45py("-f", stem, CARD).out
    drawn = drawn_texts(c45py("export --to dot -f", stem))
    assert [text for text in drawn if text.startswith("Rule ")] == re.findall("Rule .*", report)
    points = re.findall(r"(?:-> |,) ([-+]\d+) ", report)
    assert sorted(text for text in drawn if re.fullmatch(r"[-+]\d+", text)) == sorted(points)


def passes_in_json(test, case):
    value = case[test["attribute"]]
    if value in (None, "N/A"):
        return test["not_applicable" if value else "unknown"]
    if "values" in test:
        return value in test["values"]
    low, high = test["range"] or (math.inf, math.inf)
    return (low is None or value > low) and (high is None or value <= high)


def ensemble_in_json(ensemble, bins, n_classes):
    def array(key, kind):
        return iter(np.frombuffer(zlib.decompress(base64.b64decode(ensemble[key])), kind).tolist())

    bin_sets = [int.from_bytes(each, "little") for each in array("bin_sets", "V32")]
    columns, tests = array("columns", "<i4"), array("tests", "<i4")
    n_scores, totals, reached = array("n_scores", "<u2"), np.zeros(n_classes), []
    entries = zip(array("classes", "<u2"), array("scores", "<f4"), strict=True)
    for is_test in array("is_test", "u1"):
        is_reached = reached.pop(0) if reached else True
        if is_test:
            passes = bin_sets[next(tests)] >> bins[next(columns)] & 1
            reached += [is_reached and passes, is_reached and not passes]
            continue
        for label, score in itertools.islice(entries, next(n_scores)):
            totals[1 if n_classes == 2 else label] += score * is_reached
    if ensemble["biases"]:
        odds = np.exp(totals + ensemble["biases"])
        return odds / odds.sum()
    return np.array([1 - totals[1], totals[1]]) if n_classes == 2 else totals


def estimates_in_json(model, case):
    """As docs/model-files.md describes them."""
    [member], attributes = model["classifiers"], {a["name"]: a for a in model["attributes"]}
    case = {k: None if v == "N/A" and not attributes[k]["not_applicable"] else v for k, v in case}
    if member["type"] == "small-tree":
        node = member["nodes"][0]
        while node["test"]:
            node = member["nodes"][node["children"][not passes_in_json(node["test"], case)]]
        return np.array(node["estimates"])
    if member["type"] == "scorecard":
        rules = [member["start"], *member["rules"]]
        met = [r["points"] for r in rules if all(passes_in_json(c, case) for c in r["conditions"])]
        return 2 ** (np.sum(met, axis=0) / member["points_per_doubling"])
    bins = []
    for column in member["columns"]:
        value = case[column["attribute"]]
        codes = [None, "N/A", *attributes[column["attribute"]]["values"]]
        if column["bins"]:
            bins.append(column["bins"][codes.index(value)])
        else:
            edges = column["edges"]
            bins.append(codes.index(value) if value in codes else 2 + sum(e < value for e in edges))
    n_classes = len(model["classes"])
    return sum(e["weight"] * ensemble_in_json(e, bins, n_classes) for e in member["ensembles"])


@pytest.mark.parametrize("kind", KINDS)
@pytest.mark.parametrize("classes", ["ab", "abc"])
def test_json_has_all_that_scoring_needs(c45py, kind, classes):
    cases = list(itertools.product([None, "N/A", 1, 2, 5], [None, "N/A", "p", "q"]))
    lines = [
        f"{x or '?'},{v or '?'},{classes[n // 3 % len(classes)]}"
        for n, (x, v) in enumerate(cases)
        if x != "N/A"
    ]
    train(f"{', '.join(classes)}.\nx: continuous.\nv: p, q.\n", lines * 6, *kind.split())
    model = c45py("export -f t --to json").json
    power, factors, spread, costs, decides = model["calibration"].values()
    assert decides and not costs
    expected = by_predict(STEM, Table(["x", "v"], [], cases))
    for case, (_, _, *shares) in zip(cases, expected, strict=True):
        odds = estimates_in_json(model, zip("xv", case, strict=True)) ** power * factors
        ours = odds / odds.sum() * (1 - spread) + spread / len(classes)
        assert ours == pytest.approx(shares, abs=1e-5)
