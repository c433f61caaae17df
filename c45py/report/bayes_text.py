"""A naive Bayes classifier as one table, with a column for each class."""

from collections.abc import Iterator

from c45py.data.schema import Kind, Schema
from c45py.data.values import spell_value
from c45py.models.bayes import NaiveBayes, Normal
from c45py.models.files.bayes_record import value_names
from c45py.report.plain_tables import aligned


def bayes_text(model: NaiveBayes, schema: Schema, trial: int | None) -> Iterator[str]:
    blank = [""] * len(schema.classes)
    rows = [["", *schema.classes], ["prior", *(f"{prior:.3f}" for prior in model.priors)]]
    for factor in model.factors:
        attribute = schema.attributes[factor.attribute]
        rows += [["", *blank], [attribute.name, *blank]]
        if isinstance(factor, Normal):
            means = [f"{mean:.5g}" for mean in factor.means]
            if attribute.kind is not Kind.CONTINUOUS:
                means = [spell_value(schema, factor.attribute, mean) for mean in factor.means]
            rows += [["  mean", *means], ["  deviation", *(f"{d:.5g}" for d in factor.deviations)]]
        else:
            table = factor.probabilities()[factor.first_code :]
            for name, row in zip(value_names(factor, schema), table, strict=True):
                rows.append([f"  {name}", *(f"{probability:.3f}" for probability in row)])
    yield "\nNaive Bayes:\n\n"
    yield from aligned(rows)
