"""CSV with a row for each rule or leaf."""

from collections.abc import Iterator

from c45py.models.ensemble import members_of
from c45py.models.loading import Model
from c45py.models.ruleset import Ruleset
from c45py.report.columns import csv_cell
from c45py.report.export.outline import Branch, Outcome, branches_of, figure, rules_of


def rule_table(model: Model) -> str:
    schema, lines = model.schema, ["trial,rule,conditions,class,cover,errors,confidence,lift\n"]
    for trial, member in enumerate(members_of(model.classifier)):
        rules = (
            rules_of(member, schema)
            if isinstance(member, Ruleset)
            else _paths(branches_of(member, schema))
        )
        for number, (conditions, outcome) in enumerate(rules, 1):
            texts = (" and ".join(conditions) or "always", schema.classes[outcome.label])
            figures = (figure(each, 4) for each in outcome[1:])
            lines.append(f"{trial},{number},{','.join([*map(csv_cell, texts), *figures])}\n")
    return "".join(lines)


def _paths(branches: list[Branch]) -> Iterator[tuple[list[str], Outcome]]:
    """A threshold replaces any looser one on the way to it."""
    stack: list[tuple[int, dict[object, str]]] = [(-1, {})]
    for branch in branches:
        while stack[-1][0] != branch.parent:
            stack.pop()
        path = stack[-1][1]
        if branch.relation:
            words = " ".join(filter(None, [branch.attribute, branch.relation, branch.remark]))
            path = path | {branch.bound or branch.node: words}
        if branch.outcome:
            yield list(path.values()), branch.outcome
        else:
            stack.append((branch.node, path))
