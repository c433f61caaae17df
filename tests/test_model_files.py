from pathlib import Path

import numpy as np
import pytest
from conftest import load, saved, write
from peer import FIELD
from synthetic import write_application

from c45py.learn.learner import learn
from c45py.learn.settings import Settings

FIXTURES = Path(__file__).parent / "models" / "format-1"


@pytest.mark.parametrize(
    ("name", "options"),
    [("soft.tree", "-p"), ("boosted.tree", "-b 3 -s"), ("sampled.rules", "-r -s -S 90 -I 2")],
)
def test_format_1(c45py, name, options):
    assert c45py("-f", FIXTURES / "toy", "--model", name, options).status == 0
    assert saved(name) == saved(FIXTURES / name)


def test_counts_read_back_exactly(c45py, workers):
    write_application(Path("t"), 4, cases=3000, unknown=0.3, weights=True)
    c45py("-f t -g")
    fields = FIELD.findall(saved("t.tree"))
    counts = [n for key, text in fields if key == "freq" for n in text.strip('"').split(",")]
    tree = learn(load().data.view(), Settings(global_pruning=False), workers).classifier
    expected = tree.frequencies[tree.nodes["weight"] > 0].ravel()
    assert len(counts) > 300
    assert np.sort(np.array(counts, np.float32)).tolist() == np.sort(expected).tolist()


def test_names_are_quoted(c45py):
    write(names='say "a", b\\\\.\nx: p, q.', data='p,say "a"\nq,b\\\\\n' * 3)
    c45py("-f t")
    assert 'class="say \\"a\\""' in saved("t.tree")
    assert 'class="b\\\\"' in saved("t.tree")
