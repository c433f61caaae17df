"""The forest: its kernels against plain arithmetic, its importances, and its file."""

import base64
import json
import zlib
from pathlib import Path

import numpy as np
import pytest
from conftest import load, write
from support.synthetic import write_application

from c45py.learn.binning import choose_bins
from c45py.learn.forest import learn_forest
from c45py.models.binary_influences import forest_changes
from c45py.models.binning import binned, bins_in
from c45py.models.files.fingerprint import checksum
from c45py.models.probabilities import probabilities_of


def write_table(columns, classes, declarations=None):
    declarations = declarations or ["continuous"] * len(columns)
    names = "".join(f"x{n}: {kind}.\n" for n, kind in enumerate(declarations))
    rows = zip(*columns, (f"c{label}" for label in np.asarray(classes, int)), strict=True)
    heading = ", ".join(f"c{label}" for label in range(int(max(classes)) + 1))
    write(names=f"{heading}.\n{names}", data="".join(",".join(map(str, r)) + "\n" for r in rows))


@pytest.mark.parametrize("n_classes", [2, 5])
def test_the_kernels_scores_are_those_of_walking_each_tree(workers, n_classes):
    write_application(Path("t"), 2, 400, 0.1, 0.1, n_classes=n_classes)
    view = load().data.view()
    forest = learn_forest(view, 0, workers)
    view = view.take(np.arange(45))  # so that some are swept 32 at a time, and some not
    bins = binned(forest.columns, view, workers)
    for each in forest.ensembles:
        trees, expected = each.trees, np.zeros((45, n_classes))
        waiting = [(root, np.arange(45)) for root in trees.roots]
        for node, cases in waiting:
            column, bin_set, child = trees.tests[node].item()
            if child and len(cases):
                values = forest.columns[column].values_in(bins_in(trees.bin_sets[bin_set]))
                passes = values.holds(view)[cases]
                waiting += [(child, cases[passes]), (child + 1, cases[~passes])]
            for entry in range(*trees.starts[node : node + 2]):
                expected[cases, trees.labels[entry]] += trees.scores[entry]
        assert trees.totals(bins, n_classes, workers.stop) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize("count", [1500, 12_000])
def test_probabilities_come_close_to_the_true_ones(workers, count):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(6, count + 3000)).round(3)
    chances = 1 / (1 + np.exp(-(values[0] + values[1] * np.sign(values[2]) - 1)))
    write_table(values, rng.random(len(chances)) < chances)
    view = load().data.view()
    forest = learn_forest(view.take(np.arange(count)), 0, workers)
    found = probabilities_of(forest, view.take(np.arange(count, count + 3000)), workers)[1][:, 1]
    assert abs(found - chances[count:]).mean() < (0.1 if count < 5000 else 0.055)
    assert set(forest.importances) == {0, 1, 2}


@pytest.mark.parametrize("seed", range(3))
def test_useless_attributes_score_nothing_however_many_their_values(c45py, seed):
    rng = np.random.default_rng(seed)
    useful, codes = rng.integers(2, size=800), rng.integers(200, size=800)
    columns = [useful, [f"k{code}" for code in codes], *rng.random((8, 800)).round(5)]
    kinds = ["0, 1", "discrete 200", *["continuous"] * 8]
    write_table(columns, useful ^ (rng.random(800) < 0.25), kinds)
    (forest,) = c45py("-f t --learner forest --json").json["classifiers"]
    assert list(forest["importance"]) == ["x0"]


def test_repeated_customers_do_not_make_noise_important(c45py):
    rng = np.random.default_rng(0)
    columns = [np.arange(200), *rng.random((3, 200)).round(5)]
    write_table(
        np.repeat(columns, 6, axis=1),
        rng.integers(2, size=200).repeat(6),
        ["label", *["continuous"] * 3],
    )
    assert "No attribute is clearly important" in c45py("-f t --learner forest").out


def test_a_group_with_nearly_all_the_cases_is_never_held_out(c45py):
    values = np.random.default_rng(0).normal(size=1000).round(3)
    write_table([np.arange(1000) < 10, values], values > 0, ["label", "continuous"])
    write(cases="new,2,?\n")
    c45py("-f t --learner forest")
    assert float(c45py("predict -f t").out.split(",")[-1]) > 0.97


def test_a_class_that_changes_more_often_than_there_are_bins(c45py):
    values = np.random.default_rng(0).random(30_000).round(6)
    write_table([values], (values * 300).astype(int) % 2)
    assert c45py("-f t --learner forest -S 80 -I 1 --json").json["test"]["error_rate"] < 0.08


def test_more_categories_than_there_are_bins(c45py):
    codes = np.random.default_rng(0).integers(600, size=20_000)
    write_table([[f"k{code}" for code in codes]], codes % 2, ["discrete 600"])
    assert c45py("-f t --learner forest -S 80 -I 1 --json").json["test"]["error_rate"] < 0.02


@pytest.mark.parametrize("n_classes", [40, 300])
def test_many_classes(c45py, n_classes):
    classes = np.arange(15 * n_classes) % n_classes
    write_table([classes // 10, classes % 10], classes)
    assert c45py("-f t --learner forest -S 70 -I 1 --json").json["test"]["error_rate"] < 0.02
    assert c45py("-f t --max-leaves 8 --json").json["classifiers"][0]["size"] == 8
    assert c45py("-f t --max-rules 3 --json").json["classifiers"][0]["size"] == 3


def test_a_common_value_uses_up_one_bin(workers):
    values = np.concatenate([np.zeros(9000), np.arange(1, 1001)])
    write_table([values], np.arange(10_000) % 2)
    view = load().data.view()
    counts = np.bincount(binned(choose_bins(view, 50, workers), view, workers)[0])[2:]
    assert 45 <= len(counts) <= 50
    assert counts[1:].max() < 30


def test_reasons_add_up_to_about_the_change_from_the_base_rate(workers):
    rng = np.random.default_rng(0)
    values = rng.normal(size=(4, 1000)).round(3)
    write_table(values, values[0] + 0.5 * rng.normal(size=1000) > 0)
    view = load().data.view()
    forest = learn_forest(view, 0, workers)
    blend = forest.blend(binned(forest.columns, view, workers), 2, workers)
    labels = blend.argmax(axis=1).astype(np.uint16)
    changes = forest_changes(forest, view, labels, workers)
    assert changes.sum(axis=1) == pytest.approx(blend.max(axis=1) - 0.5, abs=0.06)
    assert np.mean(abs(changes).argmax(axis=1) == 0) > 0.85


def test_the_seed_changes_the_trees(c45py, samples):
    def ensembles(options):
        c45py("-f vote --learner forest --model m", options)
        return json.loads(Path("m").read_text())["classifiers"]

    assert ensembles("") == ensembles("-I 0") != ensembles("-I 1")


@pytest.mark.parametrize(
    "key", ["is_test", "columns", "tests", "bin_sets", "n_scores", "classes", "scores"]
)
@pytest.mark.parametrize(
    "damage", [lambda it: it[:-8], lambda it: it[:-4] + b"\xff" * 4, lambda it: b""]
)
def test_arrays_that_would_lead_a_kernel_astray_are_refused(c45py, samples, key, damage):
    c45py("-f golf --learner forest --model m")
    record = json.loads(Path("m").read_text())
    own = record["classifiers"][0]["ensembles"][0]
    content = damage(zlib.decompress(base64.b64decode(own[key])))
    own[key] = base64.b64encode(zlib.compress(content)).decode()
    del record["checksum"]
    Path("m").write_text(json.dumps(record | {"checksum": checksum(json.dumps(record).encode())}))
    result = c45py("predict --model m golf.data")
    is_harmless = key == "bin_sets" and content.endswith(b"\xff" * 4)
    assert (result.status, "is damaged" in result.err) == ((0, False) if is_harmless else (1, True))
