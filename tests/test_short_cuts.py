"""Work that is shared among blocks or among alike cases must not change any answer."""

from pathlib import Path

import numpy as np
import pytest
from conftest import classifier_in, load, rows, write
from support.synthetic import write_application

from c45py.kinds.table import load_model
from c45py.learn.binning import choose_bins
from c45py.models.binning import binned
from c45py.models.node_tables import with_node_tables
from c45py.models.probabilities import probabilities_of


def write_blank_rows(count=2000):
    """A third of the cases have no known number."""
    rng = np.random.default_rng(0)
    x, y, group = rng.normal(size=count), rng.normal(size=count), rng.integers(3, size=count)
    labels = (x * y + group / 2 + rng.normal(size=count) / 3 > 0.5).astype(int)
    numbers = [f"{a:.3f},{b:.3f}" if rng.random() > 1 / 3 else "?,?" for a, b in np.c_[x, y]]
    write(
        names="0, 1.\nx: continuous.\ny: continuous.\ng: 0, 1, 2.\n",
        data="".join(f"{n},{g},{c}\n" for n, g, c in zip(numbers, group, labels, strict=True)),
    )


def test_soft_thresholds_are_the_same_with_blank_twins_merged(c45py, monkeypatch):
    write_blank_rows()
    c45py("-f t -p --model merged")
    monkeypatch.setattr(
        "c45py.learn.soft_thresholds.merged_rows",
        lambda view, _, weights: (view.rows, weights, None),
    )
    c45py("-f t -p --model apart")
    assert "low=" in Path("merged").read_text()
    assert classifier_in("merged") == classifier_in("apart")


@pytest.mark.parametrize("options", ["-p", "-b 3", "-r", "--learner fuzzy-id3"])
@pytest.mark.parametrize("room", [0, 1 << 19])
def test_blank_cases_have_the_same_reasons_when_remembered(c45py, monkeypatch, options, room):
    write_blank_rows()
    c45py("-f t --model m", options)
    monkeypatch.setattr("c45py.report.predicting.MOST_ROWS_WRITTEN", 100)
    monkeypatch.setattr("c45py.report.reasons.MOST_CELLS_REMEMBERED", room)
    remembered = rows(c45py("predict --model m t.data --reasons 3"))
    monkeypatch.setattr("c45py.report.reasons.blank_cases", lambda *_: None)
    assert remembered == rows(c45py("predict --model m t.data --reasons 3"))


@pytest.mark.parametrize("options", ["", "-p -s", "-b 3", "--balance"])
def test_node_tables_change_no_prediction(c45py, workers, options):
    write_application(Path("t"), 1, cases=600, not_applicable=0.1)
    assert c45py("-f t --model m", options).status == 0
    classifier, view = load_model("m", None, print).classifier, load().data.view()
    np.testing.assert_equal(
        probabilities_of(with_node_tables(classifier), view, workers),
        probabilities_of(classifier, view, workers),
    )


@pytest.mark.parametrize("seed", range(4))
def test_bins_of_some_rows_are_those_that_a_search_of_the_edges_finds(workers, seed):
    write_application(Path("t"), seed, cases=900, not_applicable=0.1)
    whole = load().data.view()
    columns = choose_bins(whole.take(np.arange(300)), 20, workers)
    view = whole.take(np.arange(899, 0, -2))
    for column, bins in zip(columns, binned(columns, view, workers), strict=True):
        codes = view.codes(column.attribute)
        if column.edges is None:
            expected = column.by_code[codes]
        else:
            numbers = view.dataset.columns[column.attribute].numbers(view.rows)
            expected = np.where(codes < 2, codes, 2 + column.edges.searchsorted(numbers))
        assert bins.tolist() == expected.tolist()
