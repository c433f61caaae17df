"""The summary of the training cases as plain data. Attributes and values go by name."""

from collections.abc import Collection

from c45py.data.schema import MOST_CASES, Schema
from c45py.models.files.checks import figures, texts
from c45py.models.files.schema_record import Record
from c45py.models.summary import REST, Histogram, TrainingSummary

LARGEST_CUT = 1e39  # rounding can take one past the largest number


def summary_record(summary: TrainingSummary, schema: Schema) -> Record:
    def record(histogram: Histogram) -> Record:
        return {key: value for key, value in histogram._asdict().items() if value}

    return {
        "attributes": {schema.attributes[n].name: record(h) for n, h in summary.attributes.items()},
        "predicted": record(summary.predicted),
        "rare_class": None if summary.rare_class is None else schema.classes[summary.rare_class],
    }


def read_summary(record: Record, schema: Schema, tested: Collection[int]) -> TrainingSummary:
    attributes = {}
    for number in sorted(schema.with_inputs(tested)):
        attribute = schema.attributes[number]
        values = None if attribute.is_numeric else attribute.values
        attributes[number] = _histogram(record["attributes"][attribute.name], values)
    rare = None if (name := record.get("rare_class")) is None else schema.classes.index(name)
    return TrainingSummary(attributes, _histogram(record["predicted"], schema.classes), rare)


def _histogram(record: Record, values: tuple[str, ...] | None) -> Histogram:
    """A numeric attribute has no `values`."""
    points, categories = record.get("cuts", []), texts(record.get("categories", []))
    cuts = figures(points, len(points), least=-LARGEST_CUT, most=LARGEST_CUT).tolist()
    is_sound = len(set(categories).intersection(values or ())) == len(categories)
    if not is_sound or cuts != sorted(cuts) or (cuts and values is not None):
        raise ValueError("its summary does not suit its attributes")
    n_cells = REST + 1 + (len(cuts) + 1 if values is None else len(categories))
    counts = figures(record["counts"], n_cells, most=MOST_CASES).astype(int)
    return Histogram(tuple(counts.tolist()), tuple(cuts), categories)
