"""Saves trees and rules in C5.0's format, so that its readers can use them too; others as JSON."""

import io
import json
from collections.abc import Iterator
from functools import cache, partial

import numpy as np

from c45py import __version__
from c45py._kernels.tree_file import TreeFileWriter
from c45py._kernels.walking import depth_first
from c45py.data.application import Application
from c45py.data.schema import Schema
from c45py.data.values import spell_number
from c45py.models.classifier import Classifier
from c45py.models.conditions import Condition
from c45py.models.counts import LARGE
from c45py.models.ensemble import members_of
from c45py.models.fingerprint import checksum, fingerprint
from c45py.models.ruleset import Ruleset, vote_of
from c45py.models.tree import Tree, summed_weights

FORMAT = 1
TRAILER = "c45py "  # starts a last line, which C5.0's readers never reach


def model_suffix(learner: str, rules: bool) -> str:
    if learner.startswith("fuzzy"):
        return ".fuzzy-rules.json" if rules else ".fuzzy-tree.json"
    return ".bayes.json" if learner == "naive-bayes" else ".rules" if rules else ".tree"


def model_file(
    classifier: Classifier,
    application: Application,
    learner: str,
    sample: tuple[float, int] | None = None,
) -> bytes:
    """`sample` is the percentage and the seed, if the classifier was trained on a sample."""
    schema, members = application.schema, members_of(classifier)
    if not isinstance(members[0], Tree | Ruleset):
        from c45py.models.json_models import json_model_file

        return json_model_file(classifier, application, learner)
    # Readers take the epoch of timestamps from the last ten characters of this line.
    lines = [f'id="c45py {__version__} format {FORMAT} {learner} {schema.today}"']
    if application.costs is not None:
        lines.append('costs="1"')
    if sample:
        lines.append(f'sample="{sample[0] / 100:g}" init="{sample[1]}"')
    lines += [
        f"att={_quote(attribute.name)} elts={','.join(map(_quote, attribute.values))}"
        for attribute in schema.attributes
        if attribute.room and attribute.values
    ]
    lines.append(f'entries="{len(members)}"\n')
    saved = {
        "fingerprint": fingerprint(application, classifier.tested_attributes),
        "corrections": [_corrections(member) for member in members],
    }
    trailer = TRAILER + json.dumps(saved, separators=(",", ":"))
    content = io.BytesIO()  # which grows in place, and gives up its bytes without a copy
    content.write("\n".join(lines).encode())
    content.writelines(_entry(member, schema) for member in members)
    content.write(trailer.encode())
    content.write(f" {checksum(content.getvalue())}\n".encode())
    return content.getvalue()


def _corrections(member: Classifier) -> list[int]:
    """C5.0's readers derive votes and node weights, which can put them a last digit out."""
    if isinstance(member, Ruleset):
        found = [rule.vote - int(vote_of(rule.cover, rule.correct)) for rule in member.rules]
    else:
        assert isinstance(member, Tree)
        derived = summed_weights(member.frequencies).view(np.int32)
        found = (member.nodes["weight"].astype(np.float32).view(np.int32) - derived).tolist()
    return found if any(found) else []


def _quote(text: str) -> str:
    return '"' + text.replace("\\", "\\\\").replace('"', '\\"') + '"'


def _single(number: float) -> str:
    """With the fewest digits that give the same single-precision number back."""
    return str(np.float32(number)).removesuffix(".0")


def _count(weight: float) -> str:
    return _single(weight) if weight < LARGE else f"{weight:.0f}"


def _entry(classifier: Classifier, schema: Schema) -> bytes:
    if isinstance(classifier, Ruleset):
        return "".join(_ruleset_lines(classifier, schema)).encode()
    assert isinstance(classifier, Tree)
    cuts = {}
    for node, _, threshold in classifier.thresholds():
        fields = f' cut="{spell_number(threshold)}"'
        if bounds := classifier.soft_threshold(node):
            low, middle, high = map(spell_number, bounds)
            if bounds[0] <= float(short := _single(bounds[1])) <= bounds[2]:
                middle = short
            fields += f' low="{low}" mid="{middle}" high="{high}"'
        cuts[node] = fields.encode()
    writer = TreeFileWriter(classifier, schema, lambda text: _quote(text).encode(), cuts)
    order = depth_first(classifier.nodes, children_first=False)
    return writer.write(order, classifier.frequencies, classifier.large_counts)


def _ruleset_lines(ruleset: Ruleset, schema: Schema) -> Iterator[str]:
    yield f'rules="{ruleset.size}" default={_quote(schema.classes[ruleset.default_class])}\n'
    condition_line = cache(partial(_condition_line, schema=schema))
    for rule in ruleset.rules:
        yield (
            f'conds="{len(rule.conditions)}" cover="{_count(rule.cover)}"'
            f' ok="{_count(rule.correct)}" lift="{rule.lift:g}"'
            f" class={_quote(schema.classes[rule.label])}\n"
        )
        yield from map(condition_line, rule.conditions)


def _condition_line(condition: Condition, schema: Schema) -> str:
    attribute = schema.attributes[condition.attribute]
    name = _quote(attribute.name)
    values = ",".join(_quote(attribute.value(code)) for code in condition.codes)
    if not values:
        side = ">" if condition.above else "<"
        return f'type="2" att={name} cut="{spell_number(condition.threshold)}" result="{side}"\n'
    if len(condition.codes) > 1:
        return f'type="3" att={name} elts={values}\n'
    return f'type="{2 if attribute.is_numeric else 1}" att={name} val={values}\n'
