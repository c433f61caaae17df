"""Neither threads, the order of the rows, nor saving and loading changes a classifier."""

import random
import re
from pathlib import Path

import numpy as np
import pytest
from conftest import load, saved, write
from support.synthetic import write_application

from c45py.kinds.table import load_model, model_file
from c45py.models.probabilities import probabilities_of

TREES = ["", "-s -p", "-b 4", "-r", "-b 3 -r -s", "--learner c4.5"]
TREES += ["-e --balance -b 3", "-e --balance -r", "-r --calibrate"]
TREES += ["--max-leaves 9", "--max-rules 6", "--learner forest", "-e --balance --max-rules 3"]
OTHERS = ["--learner naive-bayes", "--learner naive-bayes --discretise -b 3"]
OTHERS += ["--learner fuzzy-id3 --depth 3", "--learner fuzzy-rough-id3 -r --depth 2"]


def write_awkward(seed, cases):
    features = {"unknown": 0.15, "not_applicable": 0.1, "weights": True, "costs": seed % 2 == 1}
    write_application(Path("t"), seed, cases=cases, **features)


def scores(c45py, options):
    assert c45py("-f t --model m", options).status == 0
    result = c45py("predict -f t --model m --probabilities", options[options.index("--threads") :])
    assert result.out.count("\n") > 100
    return result.out, saved("m")


@pytest.mark.parametrize("options", TREES + OTHERS)
@pytest.mark.parametrize("seed", [4, 31])
def test_threads_and_row_order(c45py, monkeypatch, seed, options):
    write_awkward(seed, 2000)

    def values(match):  # those of `discrete N` would come in the order of the rows
        return ",".join(f"value{number}" for number in range(int(match[1])))

    lines = Path("t.data").read_text().splitlines(keepends=True)
    write(names=re.sub(r"discrete (\d+)", values, Path("t.names").read_text()))
    write(cases="".join(lines[:500]))
    predictions, model = scores(c45py, f"{options} --threads 1")
    monkeypatch.setattr("c45py.workers.FEW_CELLS", 0)  # or so few cases would start no thread
    assert scores(c45py, f"{options} --threads 3") == (predictions, model)
    random.Random(seed).shuffle(lines)
    write(data="".join(lines))
    shuffled_predictions, shuffled_model = scores(c45py, f"{options} --threads 2")
    assert shuffled_predictions == predictions
    assert shuffled_model == model or options in OTHERS  # whose sums are in floating point


@pytest.mark.parametrize("options", TREES + OTHERS)
@pytest.mark.parametrize("seed", [0, 4, 31])
def test_saving_and_loading(c45py, monkeypatch, workers, seed, options):
    built = []
    monkeypatch.setattr("c45py.cli.train.model_file", lambda m: built.append(m) or model_file(m))
    write_awkward(seed, 1000)
    assert c45py("-f t --model m", options).status == 0
    model, view = load_model("m", None, print), load().data.view()
    assert model.schema == built[0].schema._replace(today=model.schema.today)
    assert model.provenance == built[0].provenance
    classifier, loaded = built[0].classifier, model.classifier
    before, after = classifier.predict(view, workers), loaded.predict(view, workers)
    assert np.array_equal(before.labels, after.labels)
    assert np.array_equal(before.confidences, after.confidences)
    expected = probabilities_of(classifier, view, workers)[1]
    assert np.allclose(probabilities_of(loaded, view, workers)[1], expected, rtol=0, atol=1e-12)


def test_fuzzy_rules_on_values_that_share_a_name(c45py):
    write(names="a, b.\nx: N/A, p, q, p.", data="p,a\nq,b\n" * 10, cases="q,b\n")
    assert c45py("-f t --learner fuzzy-id3 -r").status == 0
    assert c45py("predict -f t").out.endswith("1,b,b,0.9545\n")
