"""Writes trees and rules in C5.0's format, so that its readers can use them too."""

__lazy_modules__ = ["c45py.models.ruleset"]

import json
from collections.abc import Callable, Iterator
from functools import cache, partial
from typing import Any

import numpy as np

from c45py import __version__
from c45py._kernels.core.tree_walks import depth_first, summed_weights
from c45py._kernels.format.tree_file import TreeFileWriter
from c45py.data.schema import Schema
from c45py.data.values import spell_number
from c45py.models.conditions import Condition
from c45py.models.counts import LARGE
from c45py.models.ensemble import members_of
from c45py.models.files.description import FORMAT, TRAILER, built_text, description
from c45py.models.files.fingerprint import with_checksum
from c45py.models.model import Model
from c45py.models.ruleset import Ruleset, vote_of
from c45py.models.tree import Tree

COUNTS_AT_ONCE = 1 << 16


def tree_file(model: Model) -> Iterator[bytes]:
    return with_checksum(_file(model, _tree_entry, _weight_corrections))


def rules_file(model: Model) -> Iterator[bytes]:
    condition_line = cache(partial(_condition_line, schema=model.schema))
    return with_checksum(_file(model, partial(_rules_entry, condition_line), _vote_corrections))


def _file(
    model: Model,
    entry: Callable[[Any, Schema], Iterator[bytes]],
    corrections: Callable[[Any], list[int]],
) -> Iterator[bytes]:
    """C5.0's readers derive node weights and votes, which can put them a last digit out."""
    schema, members, origin = model.schema, members_of(model.classifier), model.provenance
    assert origin
    title = f"c45py {__version__} format {FORMAT} {origin.learner['name']}"
    # Readers take the epoch of timestamps from the last ten characters of this line.
    lines = [f'id="{title} built {built_text(origin)} {schema.today}"']
    if model.costs is not None:
        lines.append('costs="1"')
    if origin.sample:
        lines.append(f'sample="{origin.sample[0] / 100:g}" init="{origin.sample[1]}"')
    lines += [
        f"att={_quote(attribute.name)} elts={','.join(map(_quote, attribute.values))}"
        for attribute in schema.attributes
        if attribute.most_values and attribute.values
    ]
    lines.append(f'entries="{len(members)}"\n')
    yield "\n".join(lines).encode()
    for member in members:
        yield from entry(member, schema)
    saved = description(model) | {
        "corrections": [found if any(found) else [] for found in map(corrections, members)]
    }
    yield (TRAILER + json.dumps(saved, separators=(",", ":"))).encode()


def _vote_corrections(ruleset: Ruleset) -> list[int]:
    figures = np.array([(rule.vote, rule.cover, rule.correct) for rule in ruleset.rules])
    votes, cover, correct = figures.reshape(-1, 3).T
    found: list[int] = (votes - vote_of(cover, correct)).astype(int).tolist()
    return found


def _weight_corrections(tree: Tree) -> list[int]:
    derived = summed_weights(tree.frequencies).view(np.int32)
    found = tree.nodes["weight"].astype(np.float32).view(np.int32) - derived
    return found.tolist() if found.any() else []


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _single(number: float) -> str:
    """With the fewest digits that give the same single-precision number back."""
    return str(np.float32(number)).removesuffix(".0")


def _count(weight: float) -> str:
    return _single(weight) if weight < LARGE else f"{weight:.0f}"


def _rules_entry(
    condition_line: Callable[[Condition], str], ruleset: Ruleset, schema: Schema
) -> Iterator[bytes]:
    yield "".join(_ruleset_lines(condition_line, ruleset, schema)).encode()


def _tree_entry(tree: Tree, schema: Schema) -> Iterator[bytes]:
    def cut(node: int) -> tuple[bytes]:
        fields = f' cut="{spell_number(float(tree.nodes["threshold"][node]))}"'
        if bounds := tree.soft_threshold(node):
            low, middle, high = map(spell_number, bounds)
            if bounds[0] <= float(short := _single(bounds[1])) <= bounds[2]:
                middle = short
            fields += f' low="{low}" mid="{middle}" high="{high}"'
        return (fields.encode(),)

    is_plain = np.full(len(schema.attributes), tree.soft_bounds is None, np.uint8)
    writer = TreeFileWriter(tree, schema, lambda text: _quote(text).encode(), cut, is_plain)
    order = depth_first(tree.nodes, children_first=False)
    step = max(1, COUNTS_AT_ONCE // len(schema.classes))
    for start in range(0, len(order), step):
        yield writer.write(order[start : start + step], tree.frequencies, tree.large_counts)


def _ruleset_lines(
    condition_line: Callable[[Condition], str], ruleset: Ruleset, schema: Schema
) -> Iterator[str]:
    yield f'rules="{ruleset.size}" default={_quote(schema.classes[ruleset.default_class])}\n'
    classes = [_quote(name) for name in schema.classes]
    for rule in ruleset.rules:
        yield (
            f'conds="{len(rule.conditions)}" cover="{_count(rule.cover)}"'
            f' ok="{_count(rule.correct)}" lift="{rule.lift:g}"'
            f" class={classes[rule.label]}\n{''.join(map(condition_line, rule.conditions))}"
        )


def _condition_line(condition: Condition, schema: Schema) -> str:
    attribute = schema.attributes[condition.attribute]
    name = _quote(attribute.name)
    if not condition.codes:
        side = ">" if condition.above else "<"
        return f'type="2" att={name} cut="{spell_number(condition.threshold)}" result="{side}"\n'
    values = ",".join([_quote(attribute.value(code)) for code in condition.codes])
    if len(condition.codes) > 1:
        return f'type="3" att={name} elts={values}\n'
    return f'type="{2 if attribute.is_numeric else 1}" att={name} val={values}\n'
