"""A forest in the report's words."""

from collections.abc import Iterator

from c45py.data.schema import Schema
from c45py.models.forest import Forest


def forest_text(forest: Forest, schema: Schema, trial: int | None) -> Iterator[str]:
    yield "\nForest:\n\n\tWeight   Trees\n"
    for each in forest.ensembles:
        yield f"\t{each.weight:6.0%} {len(each.trees.roots):7}  {each.method}\n"
    if not forest.importances:
        yield "\nNo attribute is clearly important on held-out cases.\n"
        return
    yield "\nImportance (rise in held-out log loss when an attribute is shuffled):\n\n"
    total = sum(forest.importances.values())
    for number, rise in forest.importances.items():
        yield f"\t{rise / total:6.1%} {rise:7.4f}  {schema.attributes[number].name}\n"
