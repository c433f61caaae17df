"""A naive Bayes classifier as plain data, for its file and for the JSON report."""

import math
from itertools import pairwise
from typing import Any

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import FIRST_VALUE, LARGEST_NUMBER, Schema
from c45py.data.values import spell_value
from c45py.models.bayes import Frequencies, NaiveBayes, Normal
from c45py.models.files.checks import ascending_points, figures


def value_names(factor: Frequencies, schema: Schema) -> list[str]:
    """Of its codes from `first_code` on."""
    names = list(schema.attributes[factor.attribute].values)
    if factor.cuts is not None:
        cuts = [spell_value(schema, factor.attribute, cut, approximate=True) for cut in factor.cuts]
        inner = [f"> {low}, <= {high}" for low, high in pairwise(cuts)]
        names = [f"<= {cuts[0]}", *inner, f"> {cuts[-1]}"] if cuts else ["any"]
    return ["N/A"] * (FIRST_VALUE - factor.first_code) + names


def bayes_record(model: NaiveBayes, schema: Schema) -> dict[str, Any]:
    def factor_record(factor: Frequencies | Normal) -> dict[str, Any]:
        record: dict[str, Any] = {"attribute": schema.attributes[factor.attribute].name}
        if isinstance(factor, Normal):
            means, deviations = factor.means.tolist(), factor.deviations.tolist()
            return record | {"step": factor.step, "means": means, "deviations": deviations}
        counts = factor.counts[factor.first_code :].tolist()
        return record | {
            "cuts": factor.cuts,
            "values": value_names(factor, schema),
            "counts": counts,
        }

    return {
        "type": model.kind,
        "size": model.size,
        "class_weights": model.class_weights.tolist(),
        "factors": [factor_record(factor) for factor in model.factors],
    }


def read_bayes(record: dict[str, Any], schema: Schema, costs: Singles | None) -> NaiveBayes:
    n_classes, numbers = len(schema.classes), schema.numbers

    def read_factor(factor: dict[str, Any]) -> Frequencies | Normal:
        number = numbers[factor["attribute"]]
        attribute, cuts = schema.attributes[number], factor.get("cuts")
        if attribute.is_discarded or attribute.is_numeric != ("step" in factor or cuts is not None):
            raise ValueError("an attribute is of another type")
        if "step" in factor:
            widest = 4 * LARGEST_NUMBER  # a step can span the whole range, and round past its end
            return Normal(
                number,
                float(figures(factor["step"], least=math.ulp(0), most=widest)),
                figures(factor["means"], n_classes, least=-widest, most=widest),
                figures(factor["deviations"], n_classes, most=widest),
            )
        n_values = len(attribute.values) if cuts is None else len(cuts) + 1
        first = FIRST_VALUE - (len(factor["counts"]) > n_values)
        listed = figures(factor["counts"], FIRST_VALUE + n_values - first, n_classes)
        counts = np.concatenate([np.zeros((first, n_classes)), listed])
        cuts = None if cuts is None else ascending_points(cuts)
        return Frequencies(number, counts, cuts, attribute.most_values > 0)

    class_weights = figures(record["class_weights"], n_classes)
    return NaiveBayes(class_weights, tuple(map(read_factor, record["factors"])), costs)
