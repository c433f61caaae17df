import csv
import datetime
import io
import json
import os
import shutil
from itertools import permutations
from pathlib import Path

import numpy as np
import pytest
from conftest import classifier_in, load, saved, write
from support.model_files import FIELD
from support.synthetic import write_application

from c45py.kinds.table import load_model
from c45py.learn.learner import learn
from c45py.learn.parameters import C50Parameters
from c45py.models.files.description import FORMAT
from c45py.select.parameters import CFSParameters

MODELS = Path(__file__).parent / "models"
# The classes that each fixture gave to its stem's training cases, in the release that saved it.
CLASSES = json.loads((MODELS / "classes.json").read_text())
KINDS = {
    "tree": "-s -p",
    "rules": "-r",
    "boosted trees": "-b 3",
    "boosted rules": "-b 3 -r",
    "c4.5": "--learner c4.5",
    "small tree": "--max-leaves 6",
    "scorecard": "--max-rules 4",
    "forest": "--learner forest",
    "naive Bayes": "--learner naive-bayes",
    "boosted Bayes": "--learner naive-bayes --discretise -b 3",
    "fuzzy tree": "--learner fuzzy-id3 --depth 3",
    "fuzzy rules": "--learner fuzzy-rough-id3 -r --depth 2",
}


def classes(result):
    assert result.status == 0, result.err
    return " ".join(row["predicted"] for row in csv.DictReader(io.StringIO(result.out)))


def test_every_fixture_has_its_classes_on_record():
    paths = [path for path in MODELS.glob("format-*/*") if path.suffix not in (".names", ".data")]
    assert {path.relative_to(MODELS).as_posix() for path in paths} == CLASSES.keys()
    assert {path.parent.name for path in paths} == {f"format-{n + 1}" for n in range(FORMAT)}


@pytest.mark.parametrize("model", CLASSES)
def test_a_model_of_any_format_gives_the_classes_that_it_did(c45py, samples, model):
    stem = "golf" if "golf" in model else MODELS / "format-1" / "toy"
    assert (
        classes(c45py(f"predict -f {stem} {stem}.data --model", MODELS / model)) == CLASSES[model]
    )
    alone = c45py(f"predict {stem}.data --model", MODELS / model)
    if model.startswith("format-1"):
        assert (alone.status, "needs its .names file" in alone.err) == (1, True)
    else:
        assert classes(alone) == CLASSES[model]


@pytest.mark.parametrize(
    ("name", "options"),
    [("soft.tree", "-p"), ("boosted.tree", "-b 3 -s"), ("sampled.rules", "-r -s -S 90 -I 2")],
)
def test_the_lines_that_c50_reads_are_as_they_were(c45py, name, options):
    assert c45py("-f", MODELS / "format-1" / "toy", "--model", name, options).status == 0
    assert classifier_in(name) == classifier_in(MODELS / "format-1" / name)


@pytest.mark.parametrize("options", KINDS.values(), ids=KINDS)
@pytest.mark.parametrize("seed", [4, 31])
def test_a_model_alone_predicts_and_exports_as_beside_its_stem(c45py, monkeypatch, seed, options):
    features = {"unknown": 0.1, "not_applicable": 0.1, "weights": True, "costs": seed == 31}
    write_application(Path("t"), seed, cases=400, **features)
    write(names=Path("t.names").read_text() + "heavy := case weight * 2 > 3.\n")
    assert c45py("-f t --model m", options).status == 0
    commands = [f"predict {Path('t.data').resolve()} --probabilities --explain"]
    commands += [f"export --to {to}" for to in ("sql", "python", "dot", "json", "csv")]
    beside = [c45py(command, "-f t --model m") for command in commands]
    assert beside[0].out.count("\n") == 401
    Path("empty").mkdir()
    shutil.copy("m", "empty")
    monkeypatch.chdir("empty")
    assert [c45py(command, "--model m") for command in commands] == beside


def test_a_model_alone_computes_its_formulas_and_weighs_its_costs(c45py):
    names = "a, b.\nx: continuous.\ny: continuous.\nd := x - y.\nattributes included: d."
    rows = [f"{n},{n + 1},a\n{n + 1},{n},{'b' if n % 4 == 0 else 'a'}\n" for n in range(40)]
    write(names=names, data="".join(rows), costs="a, b: 5")
    assert c45py("-f t --model m").status == 0
    for suffix in ("names", "data", "costs"):
        Path(f"t.{suffix}").unlink()
    write(csv="y,x\n7,8\n8,7\n")
    assert classes(c45py("predict --model m t.csv")) == "b a"


def test_a_model_records_its_learner_and_selector(c45py, samples):
    c45py("-f vote -b 3 -m 5 --select cfs --search greedy -S 80 -I 7")
    origin = load_model("vote.tree", None, print).provenance
    assert C50Parameters(**origin.learner["parameters"]) == C50Parameters(trials=3, min_cases=5)
    assert CFSParameters(**origin.selector["parameters"]) == CFSParameters(search="greedy")
    assert (origin.learner["name"], origin.selector["name"]) == ("c5.0", "cfs")
    assert origin.sample == (80, 7)


@pytest.mark.parametrize("arguments", ["predict x.csv", "predict --model m", "export --to sql"])
def test_a_model_and_cases_must_be_named(c45py, arguments):
    assert c45py(arguments).status == 2


@pytest.mark.parametrize("order", list(permutations(["", "-r", "--learner naive-bayes"])), ids=str)
def test_the_model_built_last_is_used_whatever_the_times_of_the_files(c45py, samples, order):
    paths = {"": "golf.tree", "-r": "golf.rules", "--learner naive-bayes": "golf.bayes.json"}
    for age, options in enumerate(order):
        c45py("-f golf", options)
        os.utime(paths[options], (1000 - age, 1000 - age))
    result = c45py("predict -f golf golf.data")
    assert f"using {paths[order[-1]]}, which was built after" in result.err
    assert result.out == c45py("predict golf.data --model", paths[order[-1]]).out


def test_a_model_that_gives_only_its_day_goes_by_the_time_of_its_file(c45py, samples):
    c45py("-f golf")
    c45py("-f golf -r")
    os.utime("golf.rules", (1, 1))
    body = Path("golf.tree").read_text().splitlines(keepends=True)[1:-1]
    Path("golf.tree").write_text(f'id="See5/C5.0 2.07 {datetime.date.today()}"\n' + "".join(body))
    assert "using golf.tree, which was modified after" in c45py("predict -f golf golf.data").err
    Path("golf.tree").write_text('id="See5/C5.0 2.07 2019-01-01"\n' + "".join(body))
    c45py("-f golf --learner naive-bayes")
    os.utime("golf.bayes.json", (0, 0))
    assert "golf.bayes.json, which was built after" in c45py("predict -f golf golf.data").err


def test_a_model_older_than_the_data_is_not_used_without_a_word(c45py):
    write(csv="x,y\n" + "1,a\n2,b\n" * 20)
    c45py("import t.csv --target y")
    c45py("-f t")
    os.utime("t.data", (1, 1))  # as after a copy
    assert c45py("predict -f t t.csv").err == ""
    write(csv="x,y\n" + "1,b\n2,a\n" * 20)
    result = c45py("import t.csv --target y --force")
    assert "t.tree" in result.out
    assert not result.err
    os.utime("t.data", (1, 1))
    for command in ("predict -f t t.csv", "export -f t --to sql"):
        assert "t.tree was built from other cases than those now in t.data" in c45py(command).err
    assert c45py("predict --model t.tree t.csv").err == ""


def test_counts_read_back_exactly(c45py, workers):
    write_application(Path("t"), 4, cases=3000, unknown=0.3, weights=True)
    c45py("-f t -g")
    fields = FIELD.findall(saved("t.tree"))
    counts = [n for key, text in fields if key == "freq" for n in text.strip('"').split(",")]
    tree = learn(load().data.view(), C50Parameters(global_pruning=False), workers).classifier
    expected = tree.frequencies[tree.nodes["weight"] > 0].ravel()
    assert len(counts) > 300
    assert np.sort(np.array(counts, np.float32)).tolist() == np.sort(expected).tolist()


def test_names_are_quoted(c45py):
    write(names='say "a", b\\\\.\nx: p, q.', data='p,say "a"\nq,b\\\\\n' * 3)
    c45py("-f t")
    assert 'class="say \\"a\\""' in saved("t.tree")
    assert 'class="b\\\\"' in saved("t.tree")
