"""Takes each case down every tree of a forest. The tests are rows of a table."""

from collections.abc import Sequence

import numpy as np

from c45py.arrays import Array
from c45py.export.sql.dialects.dialect import as_arrays
from c45py.export.sql.pipeline import Pipeline
from c45py.export.sql.syntax import Step, choice, numbered, whole_rows
from c45py.models.binned_trees import BinnedTrees
from c45py.models.binning import bins_in

BINS_PER_WORD = 30  # their bits fit an INTEGER
WALK = "Each node that a case reaches."
TESTS = (
    "A case goes from a node to `child` if its bin in that `input` is in the set, and otherwise to"
    " the node after that."
)
BIN_SETS = f"A bit for each bin, {BINS_PER_WORD} to a word."


def add_walk(query: Pipeline, trees: BinnedTrees, bins: Sequence[str], n_bins: int) -> None:
    """From _bins to rows of `id` and `node`, among which is the case's leaf in each tree."""
    query.table("_roots", "Where each tree starts.", {"node": int}, list(map(str, trees.roots)))
    if not trees.tests["first_child"].any():
        step = Step("_walk", "", "SELECT id, node FROM _bins CROSS JOIN _roots")
    elif query.dialect.has_recursion:
        step = _recursion(query, trees, bins, _words(trees, n_bins))
    else:
        step = _fold(trees, bins, _words(trees, n_bins))
    query.follow(step, ["id", "node"])


def _words(trees: BinnedTrees, n_bins: int) -> Array:
    """By bin set."""
    bits = bins_in(trees.bin_sets.ravel()).reshape(len(trees.bin_sets), -1)[:, :n_bins]
    bits = np.pad(bits, [(0, 0), (0, -n_bins % BINS_PER_WORD)])
    words: Array = bits.reshape(len(bits), -1, BINS_PER_WORD) @ (1 << np.arange(BINS_PER_WORD))
    return words


def _tests(trees: BinnedTrees) -> Array:
    return np.column_stack([trees.tests[name] for name in ("column", "bin_set", "first_child")])


def _next_node(child: str, word: str, number: str) -> str:
    """`number` is the case's bin. Spark would take >> for the end of an array's type."""
    passes = f"({word} & (1 << ({number} % {BINS_PER_WORD}))) > 0"
    return f"CASE WHEN {passes} THEN {child} ELSE {child} + 1 END"


def _recursion(query: Pipeline, trees: BinnedTrees, bins: Sequence[str], words: Array) -> Step:
    dialect, names = query.dialect, numbered("word", words.shape[1])
    tests = np.column_stack([np.arange(len(trees.tests)), _tests(trees)])
    columns = dict.fromkeys(["node", "input", "bin_set", "child"], int)
    query.table("_tests", TESTS, columns, whole_rows(tests[tests[:, -1] > 0]))
    sets = whole_rows(np.column_stack([np.arange(len(words)), words]))
    query.table("_bin_sets", BIN_SETS, dict.fromkeys(["bin_set", *names], int), sets)
    forks = f"""SELECT node, input, child, {", ".join(names)}
  FROM {dialect.crossed("_tests AS t", "_bin_sets AS s")} WHERE s.bin_set = t.bin_set"""
    query.steps.append(Step("_forks", "", forks))
    first = {"id": "id", "node": "node"}
    if dialect.carries_arrays:
        first["bins"] = f"ARRAY[{', '.join(bins)}]"
        carried, number, cells = ", bins", "bins[f.input + 1]", "WHERE"
    else:
        query.table("_numbers", "", {"input": int}, numbered("", len(bins)))
        body = f"SELECT id, input, {choice('input', bins)} AS bin\n  FROM _bins CROSS JOIN _numbers"
        query.steps.append(Step("_cells", "A row for each case and input.", body))
        carried, number = "", "c.bin"
        cells = "CROSS JOIN _cells AS c\n  WHERE c.id = w.id AND c.input = f.input AND"
    word = " ".join(
        ["CASE", *(f"WHEN {number} < {BINS_PER_WORD * n} THEN {x}" for n, x in enumerate(names, 1))]
    )
    onward = f"w.id, {_next_node('f.child', f'{word} END', number)}{carried}"
    joins = f"CROSS JOIN _forks AS f {cells} f.node = w.node"
    return dialect.recursion(WALK, first, "_bins CROSS JOIN _roots", onward, joins)


def _fold(trees: BinnedTrees, bins: Sequence[str], words: Array) -> Step:
    """In Spark's terms. `t` is a node's input, bin set and child, which is 0 at a leaf."""

    def constant(table: Array) -> str:
        return f"from_json('{as_arrays(whole_rows(table))}', 'array<array<int>>')"

    word = f"{constant(words)}[t[1]][int(bins[t[0]] / {BINS_PER_WORD})]"
    body = f"""SELECT id, aggregate(sequence(1, {_depth(trees)}), root, (node, level) ->
  transform(array({constant(_tests(trees))}[node]),
  t -> CASE WHEN t[2] = 0 THEN node ELSE {_next_node("t[2]", word, "bins[t[0]]")} END)[0]) AS node
  FROM (SELECT id, array({", ".join(bins)}) AS bins FROM _bins)
  CROSS JOIN (SELECT node AS root FROM _roots)"""
    return Step("_walk", f"Each leaf that a case reaches. {TESTS} {BIN_SETS}", body)


def _depth(trees: BinnedTrees) -> int:
    nodes, depth = trees.roots, 0
    while len(children := (firsts := trees.tests["first_child"][nodes])[firsts > 0]):
        nodes, depth = np.append(children, children + 1), depth + 1
    return depth
