"""Small trees, scorecards and forests as the tables at the end of an exported Python module."""

import math
from collections.abc import Iterator
from itertools import batched

from c45py.data.schema import UNKNOWN, Schema
from c45py.export.categories import bins_by_text, passing_texts
from c45py.export.exporter import PythonTrials
from c45py.export.python_trials import trial_table
from c45py.models.binning import Bins
from c45py.models.files.forest_record import forest_record
from c45py.models.forest import Forest
from c45py.models.model import Model
from c45py.models.scorecard import POINTS_PER_DOUBLING, Scorecard
from c45py.models.small_tree import SmallTree
from c45py.models.value_sets import ValueSet

PACKED_ARRAYS = ("is_test", "columns", "tests", "bin_sets", "n_scores", "classes", "scores")
LINE_WIDTH = 100


def small_tree_trials(model: Model) -> PythonTrials:
    return PythonTrials(["value_sets", "small_tree"], trial_table(model, _small_tree))


def scorecard_trials(model: Model) -> PythonTrials:
    return PythonTrials(["value_sets", "scorecard"], trial_table(model, _scorecard))


def forest_trials(model: Model) -> PythonTrials:
    return PythonTrials(["forest"], trial_table(model, _forest))


def _test(values: ValueSet, schema: Schema) -> str:
    arguments = [repr(schema.attributes[values.attribute].name)]
    if passing := [*passing_texts(values, schema), *[None] * (UNKNOWN in values.codes)]:
        arguments.append(repr(passing))
    if values.has_numbers:
        ends = (end if math.isfinite(end) else None for end in (values.low, values.high))
        arguments.append(f"between={tuple(ends)}")
    return f"Test({', '.join(arguments)})"


def _small_tree(tree: SmallTree, schema: Schema) -> Iterator[str]:
    yield "    SmallTree({\n"
    for node, (test, child) in enumerate(zip(tree.tests, tree.first_children, strict=True)):
        if test:
            yield f"        {node}: Fork({_test(test, schema)}, yes={child}, no={child + 1}),\n"
        else:
            yield f"        {node}: Leaf({tree.estimates[node].tolist()}),\n"
    yield "    }),\n"


def _scorecard(card: Scorecard, schema: Schema) -> Iterator[str]:
    yield f"    Scorecard(points_per_doubling={POINTS_PER_DOUBLING}, rules=[\n"
    for number, rule in enumerate([card.start, *card.rules]):
        points = {schema.classes[label]: n for label, n in enumerate(rule.points.tolist()) if n}
        yield f"        Rule({points!r}, [  # {f'rule {number}' if number else 'start'}\n"
        yield from (f"            {_test(each, schema)},\n" for each in rule.conditions)
        yield "        ]),\n"
    yield "    ]),\n"


def _forest(forest: Forest, schema: Schema) -> Iterator[str]:
    yield "    Forest(columns=[\n"
    yield from (f"        {_bins(column, schema)},\n" for column in forest.columns)
    yield "    ], ensembles=[\n"
    for record in forest_record(forest, schema)["ensembles"]:
        yield f"        Ensemble(weight={record['weight']}, biases={record['biases']},\n"
        for name in PACKED_ARRAYS:
            lines = map("".join, batched(record[name], LINE_WIDTH, strict=False))
            yield f'            {name}="""\n{"\n".join(lines)}""",\n'
        yield "        ),\n"
    yield "    ]),\n"


def _bins(column: Bins, schema: Schema) -> str:
    name = schema.attributes[column.attribute].name
    if column.edges is not None:
        return f"NumberBins({name!r}, {column.edges.tolist()})"
    known, unknown = bins_by_text(column, schema)
    return f"CategoryBins({name!r}, {known!r}, unknown={unknown})"
