"""A ruleset in the report's words."""

from collections.abc import Iterator
from functools import cache

import numpy as np

from c45py.data.schema import Schema
from c45py.models.counts import tenths
from c45py.models.ruleset import Ruleset
from c45py.report.conditions import condition_text


def rules_text(ruleset: Ruleset, schema: Schema, trial: int | None) -> Iterator[str]:
    yield "\nRules:\n"
    line = cache(lambda condition: f"\t{condition_text(condition, schema, wrap=True)}\n")
    shown = tenths(np.array([(rule.cover, rule.cover - rule.correct) for rule in ruleset.rules]))
    for number, (rule, figures) in enumerate(zip(ruleset.rules, shown.tolist(), strict=True), 1):
        counts = "/".join(map(_count, figures[: 1 + (rule.correct < rule.cover - 0.1)]))
        title = number if trial is None else f"{trial}/{number}"
        yield (
            f"\nRule {title}: ({counts}, lift {rule.lift:.1f})\n"
            f"{''.join(map(line, rule.conditions))}"
            f"\t->  class {schema.classes[rule.label]}  [{rule.vote / 1000:.3f}]\n"
        )
    yield f"\nDefault class: {schema.classes[ruleset.default_class]}\n"


def _count(weight: float) -> str:
    return f"{weight:.8g}" if weight < 1e7 else f"{weight:.0f}"
