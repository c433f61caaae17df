"""CSV with a row for each rule or leaf."""

from c45py.export.exporter import Exporter
from c45py.export.outline import figure
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.report.plain_tables import csv_cell

HEADING = "trial,rule,conditions,class,cover,errors,confidence,lift"


def rule_table(model: Model, kind: Exporter) -> str:
    schema, has_points = model.schema, model.classifier.kind == "scorecard"
    points = (csv_cell(f"points({name})") for name in schema.classes if has_points)
    lines = [",".join([HEADING, *points]) + "\n"]
    first = 0 if has_points else 1  # a scorecard's start is its rule 0
    for trial, member in enumerate(members_of(model.classifier)):
        for number, (conditions, outcome) in enumerate(kind.listed_rules(member, schema), first):
            texts = (" and ".join(conditions) or "always", schema.classes[outcome.label])
            figures = [*(figure(each, 4) for each in outcome[1:-1]), *map(str, outcome.points)]
            lines.append(f"{trial},{number},{','.join([*map(csv_cell, texts), *figures])}\n")
    return "".join(lines)
