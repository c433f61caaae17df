"""A forest as plain data. Its trees' arrays are little-endian, deflated and in base 64."""

import base64
import zlib
from typing import Any

import numpy as np

from c45py.arrays import Array, Singles
from c45py.data.schema import FIRST_VALUE, Schema
from c45py.models.binned_trees import TEST, BinnedTrees, trees_of
from c45py.models.binning import MOST_BINS, MOST_VALUE_BINS, Bins
from c45py.models.files.checks import ascending_points, figures, place_in, texts
from c45py.models.files.schema_record import Record
from c45py.models.forest import Forest, TreeEnsemble

MOST_BYTES = 1 << 30  # of one array
MOST_SCORE = 1000


def forest_summary(forest: Forest, schema: Schema) -> Record:
    return {
        "type": forest.kind,
        "size": forest.size,
        "ensembles": [
            {"method": each.method, "size": len(each.trees.roots), "weight": each.weight}
            for each in forest.ensembles
        ],
        "importance": {schema.attributes[a].name: rise for a, rise in forest.importances.items()},
    }


def forest_record(forest: Forest, schema: Schema) -> Record:
    record = forest_summary(forest, schema)
    for own, each in zip(record["ensembles"], forest.ensembles, strict=True):
        own |= {"biases": each.biases, **_trees_record(each.trees)}
    columns = [
        {
            "attribute": schema.attributes[column.attribute].name,
            "edges": None if column.edges is None else column.edges.tolist(),
            "bins": None if column.by_code is None else column.by_code.tolist(),
        }
        for column in forest.columns
    ]
    return record | {"default_class": forest.default_class, "columns": columns}


def read_forest(record: Record, schema: Schema, costs: Singles | None) -> Forest:
    numbers, n_classes = schema.numbers, len(schema.classes)
    columns = [_read_bins(each, numbers[each["attribute"]], schema) for each in record["columns"]]

    def ensemble(own: Record) -> TreeEnsemble:
        biases = own["biases"]
        if biases is not None:
            biases = tuple(figures(biases, n_classes, least=-MOST_SCORE, most=MOST_SCORE).tolist())
        trees, weight = _read_trees(own, len(columns), n_classes), figures(own["weight"], most=1)
        return TreeEnsemble(texts([own["method"]])[0], trees, biases, float(weight))

    if not record["ensembles"]:
        raise ValueError("it has no trees")
    return Forest(
        columns,
        tuple(map(ensemble, record["ensembles"])),
        place_in(record["default_class"], n_classes),
        {numbers[name]: float(figures(rise)) for name, rise in record["importance"].items()},
    )


def _read_bins(record: Record, number: int, schema: Schema) -> Bins:
    attribute = schema.attributes[number]
    if attribute.is_discarded or (attribute.is_numeric and len(record["edges"]) >= MOST_VALUE_BINS):
        raise ValueError("an attribute has impossible bins")
    if attribute.is_numeric:
        return Bins(number, np.array(ascending_points(record["edges"])))
    bins = figures(record["bins"], FIRST_VALUE + len(attribute.values), most=MOST_BINS - 1)
    return Bins(number, by_code=bins.astype(np.uint8), is_ordered=attribute.ordered)


def _trees_record(trees: BinnedTrees) -> Record:
    is_test = trees.tests["first_child"] > 0
    return {
        "is_test": _packed(is_test, "u1"),
        "columns": _packed(trees.tests["column"][is_test], "<i4"),
        "tests": _packed(trees.tests["bin_set"][is_test], "<i4"),
        "bin_sets": _packed(trees.bin_sets, "<u8"),
        "n_scores": _packed(np.diff(trees.starts)[~is_test], "<u2"),
        "classes": _packed(trees.labels, "<u2"),
        "scores": _packed(trees.scores, "<f4"),
        "cases": _packed(trees.weights[~is_test], "<f4"),
    }


def _read_trees(record: Record, n_columns: int, n_classes: int) -> BinnedTrees:
    """The kernels trust these arrays, so every index is checked."""
    is_test = _unpacked(record["is_test"], "u1") > 0
    excess = np.where(is_test, -1, 1).cumsum()
    n_ended = np.maximum.accumulate(np.append(0, excess))  # trees, before each node
    if not len(excess) or n_ended[-1] == n_ended[-2]:
        raise ValueError("its last tree is not whole")
    bin_sets, labels = _unpacked(record["bin_sets"], "<u8"), _unpacked(record["classes"], "<u2")
    tests = np.zeros(len(is_test), TEST)
    sizes, weights = np.zeros(len(tests) + 1, np.int64), np.zeros(len(tests), np.float32)
    tests["first_child"] = (2 * is_test.cumsum() - 1 + n_ended[:-1]) * is_test
    tests["column"][is_test] = columns = _unpacked(record["columns"], "<i4")
    tests["bin_set"][is_test] = sets = _unpacked(record["tests"], "<i4")
    sizes[1:][~is_test] = n_scores = _unpacked(record["n_scores"], "<u2")
    weights[~is_test] = _unpacked(record["cases"], "<f4")
    scores = _unpacked(record["scores"], "<f4")
    for indexes, limit in ((columns, n_columns), (sets, len(bin_sets) // 4), (labels, n_classes)):
        if ((indexes < 0) | (indexes >= limit)).any():
            raise ValueError("it refers to a column, test or class that it lacks")
    if not sizes.sum() == len(scores) == len(labels) or (n_classes == 2 and (n_scores != 1).any()):
        raise ValueError("its leaves and scores do not match")
    if not ((abs(scores) <= MOST_SCORE).all() and ((weights >= 0) & (weights < np.inf)).all()):
        raise ValueError("it has impossible figures")
    starts = sizes.cumsum().astype(np.int32)
    return trees_of(tests, bin_sets.reshape(-1, 4), starts, labels, scores, weights)


def _packed(array: Array, kind: str) -> str:
    return base64.b64encode(zlib.compress(array.astype(kind).tobytes(), 1)).decode()


def _unpacked(text: Any, kind: str) -> Array:
    inflater = zlib.decompressobj()
    try:
        content = inflater.decompress(base64.b64decode(text), MOST_BYTES)
    except zlib.error:
        content = b""
    if not inflater.eof:
        raise ValueError("an array is cut short, or too large")
    return np.frombuffer(content, kind).astype(kind.lstrip("<"))
