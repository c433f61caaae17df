"""Finds the cases that have the same class and probabilities, as most do under one tree."""

from typing import NamedTuple

import numpy as np

from c45py.arrays import Array, Doubles
from c45py.evaluate.answers import Answers
from c45py.workers import Workers

LEAST_CLASSES = 12  # with fewer, ranking every case is as quick as finding those that are alike
LEAST_CASES_PER_KIND = 3
MOST_CELLS = 1 << 24
CELLS_IN_CACHE = 1 << 15


class Kinds(NamedTuple):
    answers: Answers  # for one case of each kind
    of_case: Array


def kinds_of(answers: Answers, signatures: Doubles, workers: Workers) -> Kinds | None:
    """None if they are too many to save time. Alike cases must have equal `signatures`."""
    n_classes = answers.table.n_classes
    if n_classes < LEAST_CLASSES:
        return None
    keys = signatures + answers.truth * np.pi
    n_kinds = int(np.count_nonzero(np.diff(np.sort(keys)))) + 1
    if n_kinds > min(len(keys) // LEAST_CASES_PER_KIND, MOST_CELLS // n_classes):
        return None
    order = keys.argsort()
    is_first = np.diff(keys[order], prepend=-np.inf) > 0
    of_case = np.empty_like(order)
    of_case[order] = is_first.cumsum() - 1
    firsts = np.minimum.reduceat(order, np.flatnonzero(is_first))
    table, step = np.empty((n_kinds, n_classes)), CELLS_IN_CACHE // n_classes
    for rows, block in answers.blocks(workers):
        kinds = of_case[rows]
        is_new = firsts[kinds] == np.arange(rows.start, rows.stop)
        table[kinds[is_new]] = block[is_new]
        for start in range(0, len(block), step):
            part = slice(start, start + step)
            if not np.array_equal(block[part], table.take(kinds[part], axis=0)):
                return None  # unlike cases had the same key
    few = Answers(answers.truth[firsts], answers.predicted[firsts], table)
    return Kinds(few, of_case) if np.array_equal(few.truth[of_case], answers.truth) else None
