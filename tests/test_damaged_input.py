"""The fuzzer's readers on faults that were found, and on a few seeded mutations."""

import importlib
import re

import pytest
from support.reference_data import ROOT

TREE, SOFT, RULES, OUR_TREE, OUR_RULES = 13, 14, 16, 0, 3  # places among the seeds
BAYES, CUT_BAYES, FUZZY_TREE, FUZZY_RULES = 6, 7, 8, 9
NUMBER = r"[-\d.e]+"

DAMAGE = {
    "a cut on a discrete attribute": (
        RULES,
        r'type="[13]" (att="\w+") .*',
        r'type="1" \1 cut="1" result=">"',
    ),
    "an infinite cut": (TREE, r'cut="[^"]*"', 'cut="inf"'),
    "a soft threshold that is no number": (SOFT, r'mid="[^"]*"', 'mid="nan"'),
    "an infinite count": (TREE, r'freq="[^,]*', 'freq="inf"'),
    "a count moved to another node": (TREE, r'(?s)(freq="[^,]*),[^,]*(.*?freq=")', r"\1\g<2>1,"),
    "a root far lighter than its branches": (TREE, r'freq="[^"]*"', 'freq="1e-45,0,0"'),
    "a correction that makes a weight negative": (
        OUR_TREE,
        r'"corrections":.*\]',
        '"corrections":[[-2147483648]]',
    ),
    "a vote past 32 bits": (
        OUR_RULES,
        r'(?s)rules="\d+"(.*"corrections":).*\]',
        r'rules="1"\1[[99999999999]]',
    ),
    "a negative class weight": (BAYES, rf'("class_weights": \[){NUMBER}', r"\1-9"),
    "a count that is no number": (CUT_BAYES, rf'("counts": \[\[){NUMBER}', r"\1NaN"),
    "a step of nothing": (BAYES, rf'"step": {NUMBER}', '"step": 0'),
    "a value that is not text": (BAYES, '"Ayr"', r'"\\ud800"'),
    "no nodes": (FUZZY_TREE, r'"nodes": .*\}\]\}\]', '"nodes": []}]'),
    "no sets": (FUZZY_TREE, r'"peaks": \[[^]]*\]', '"peaks": []'),
    "sets out of order": (FUZZY_TREE, rf'("peaks": \[){NUMBER}', r"\g<1>1e30"),
    "sets of a discrete attribute": (
        FUZZY_TREE,
        r'"sets": \[',
        r'\g<0>{"attribute": "town", "peaks": [1, 2]}, ',
    ),
    "a root with no cases": (FUZZY_TREE, rf'"cover": {NUMBER}', '"cover": 0'),
    "an infinite share": (FUZZY_RULES, rf'"share": {NUMBER}', '"share": Infinity'),
}


@pytest.fixture
def readers(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "fuzz")
    return importlib.import_module("readers")


@pytest.mark.parametrize("fault", DAMAGE)
def test_a_damaged_model_with_the_right_checksum_is_refused(readers, fault):
    seed, pattern, replacement = DAMAGE[fault]
    whole = readers.READERS["model"].seeds()[seed]
    damaged = re.sub(pattern, replacement, whole.decode(), count=1).encode()
    assert readers.accepts("model", whole)
    assert not readers.accepts("model", damaged)


@pytest.mark.parametrize("reader", ["names", "cases", "table", "costs", "model"])
def test_mutated_input_is_read_or_refused(readers, reader):
    mutated = importlib.import_module("mutations").mutated
    seeds = readers.READERS[reader].seeds()
    verdicts = {readers.accepts(reader, mutated(seeds[n % len(seeds)], n)) for n in range(150)}
    assert verdicts == {True, False}
