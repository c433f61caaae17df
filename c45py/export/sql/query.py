"""Puts the steps of the query together."""

from collections.abc import Callable, Iterator

from c45py.data.schema import Attribute, Kind, Schema
from c45py.errors import InputError, quoted
from c45py.export.exporter import Exporter, needed_attributes, title
from c45py.export.sql.computed_columns import MOST_COLUMNS, ComputedColumns
from c45py.export.sql.formulas import add_formula
from c45py.export.sql.numerals import UNREADABLE_FEATURES
from c45py.export.sql.syntax import Step, conjunction, identifier, single, string, table_of
from c45py.export.sql.values import given_column, reading_steps, value_column
from c45py.models.ensemble import members_of
from c45py.models.model import Model

HEADING = """-- {title}
-- For SQLite 3.39 or later, and DuckDB. It adds {0} and {1} to each row.
-- NULL, '' and '?' are unknown. A row with a value that cannot be read gets NULL in both.
-- A category not seen before {unseen}.
"""
ONCE = Step(
    "_once",
    "One row. SQLite takes it for many, and so indexes the tables that are joined after it.",
    "SELECT 1 UNION ALL SELECT n FROM _once WHERE n < 0",
    "n",
    is_recursive=True,
)


def sql_query(
    model: Model, kind: Exporter, table: list[str], strict: bool, warn: Callable[[str], None]
) -> str:
    """`table` is the parts of a name, such as a schema's and a table's."""
    schema, columns = model.schema, needed_attributes(model)[0]
    classifying = _classifying_steps(model, kind)
    added = _added_columns(schema, columns, warn)
    _warn_of_unreadable(schema, columns, warn)
    source = ".".join(map(identifier, table))
    given = {given_column(n): f"t.{_heading(schema.attributes[n])}" for n in columns}
    selected = ", ".join(f"{column} AS {alias}" for alias, column in given.items()) or "1"
    steps = [
        ONCE,
        Step(
            "_given",
            "The distinct combinations of the columns needed.",
            "SELECT row_number() OVER () AS id, * FROM (\n"
            f"    SELECT DISTINCT {selected}\n    FROM {source} AS t\n  ) AS combinations",
        ),
        *reading_steps(schema, columns, strict),
        *classifying,
        *_result_steps(model),
    ]
    if len(table) == 1 and table[0].lower() in {step.name for step in steps}:
        raise InputError(
            f"the query has a step named {quoted(table[0])}; give the table's schema too,"
            f" as in --table main.{table[0]}"
        )
    # Lookups, unlike a join, let the rows keep their order without a column for it.
    same = conjunction([f"r.{alias} IS NOT DISTINCT FROM {c}" for alias, c in given.items()])
    lookups = "".join(
        f",\n  (SELECT r.{result} FROM _once CROSS JOIN _results AS r WHERE {same}) AS {name}"
        for result, name in zip(("predicted", "confidence"), added, strict=True)
    )
    unseen = "cannot be read" if strict else "is unknown"
    return (
        HEADING.format(*added, title=title(model), unseen=unseen)
        + "WITH RECURSIVE\n"
        + ",\n".join(map(str, steps))
        + f"\nSELECT {_kept_columns(schema, columns, warn)}{lookups}"
        + f"\nFROM {source} AS t\nORDER BY row_number() OVER ();\n"
    )


def _heading(attribute: Attribute) -> str:
    return identifier(attribute.reading.column or attribute.name)


def _warn_of_unreadable(schema: Schema, columns: list[int], warn: Callable[[str], None]) -> None:
    for attribute in (schema.attributes[number] for number in columns):
        for feature in sorted(set(attribute.reading.features) & set(UNREADABLE_FEATURES)):
            warn(
                f"SQL cannot read the {feature} that column {quoted(attribute.name)} had when"
                " it was imported, and gives NULL for such rows; write the column plainly, or use"
                " --to python"
            )


def _kept_columns(schema: Schema, columns: list[int], warn: Callable[[str], None]) -> str:
    attributes = schema.attributes
    if sum(not attribute.formula for attribute in attributes) <= MOST_COLUMNS:
        return "t.*"
    warn("SQLite allows 2,000 columns, so the query returns only labels and those that it needs")
    kept = [a for n, a in enumerate(attributes) if a.kind is Kind.LABEL or n in columns]
    return ", ".join(f"t.{_heading(attribute)}" for attribute in kept) or "NULL AS nothing_needed"


def _added_columns(schema: Schema, needed: list[int], warn: Callable[[str], None]) -> list[str]:
    """Both engines ignore the case of ASCII letters in names, even quoted ones."""
    columns: dict[bytes, list[str]] = {}
    for attribute in schema.attributes:
        if not attribute.formula:
            columns.setdefault(attribute.name.encode().lower(), []).append(attribute.name)
    for number in needed:
        if len(alike := columns[schema.attributes[number].name.encode().lower()]) > 1:
            raise InputError(
                f"SQL cannot tell the attributes {quoted(alike[0])} and {quoted(alike[1])} apart;"
                " rename one and build the classifier again, or use --to python"
            )
    names = []
    for usual in ("predicted", "confidence"):
        name = usual
        while name.encode() in columns:
            name += "_"
        if name != usual:
            warn(f"an attribute is named {quoted(usual)}, so the added column is {quoted(name)}")
        names.append(name)
    return names


def _classifying_steps(model: Model, kind: Exporter) -> Iterator[Step]:
    columns, formulas = needed_attributes(model)
    computed = ComputedColumns([value_column(model.schema, number) for number in columns])
    for number in formulas:
        add_formula(computed, model.schema, number)
    return kind.sql_steps(model, computed)


def _result_steps(model: Model) -> Iterator[Step]:
    winners, n_trials = "_decisions", len(members_of(model.classifier))
    if n_trials > 1:
        winners = "_winners"
        yield from _boosting_steps(n_trials, model.classifier.default_class)
    classes = (f"{label}, {string(name)}" for label, name in enumerate(model.schema.classes))
    yield table_of("_classes", "", "label, name", classes)
    yield Step(
        "_results",
        "",
        f"""SELECT g.*, c.name AS predicted, v.confidence
  FROM _once CROSS JOIN {winners} AS v CROSS JOIN _given AS g CROSS JOIN _classes AS c
  WHERE g.id = v.id AND c.label = v.label""",
    )


def _boosting_steps(n_trials: int, default_class: int) -> Iterator[Step]:
    yield Step(
        "_tally",
        "The trials vote with their confidences, added up in order and in single precision.",
        f"""SELECT id, label, 0, 0e0, 0e0
  FROM (SELECT id, label FROM _decisions UNION SELECT id, {default_class} FROM _inputs)
    AS candidates
  UNION ALL
  SELECT t.id, t.label, t.trial + 1,
    CASE WHEN v.label = t.label THEN {single("t.votes + v.confidence")} ELSE t.votes END,
    {single("t.total + v.confidence")}
  FROM _tally AS t CROSS JOIN _decisions AS v WHERE v.id = t.id AND v.trial = t.trial""",
        "id, label, trial, votes, total",
        is_recursive=True,
    )
    yield Step(
        "_winners",
        "The default class wins a tie, and after it the earliest.",
        f"""SELECT id, label, confidence FROM (
    SELECT *, row_number() OVER (
      PARTITION BY id ORDER BY confidence DESC, label <> {default_class}, label
    ) AS place FROM (
      SELECT id, label, CASE WHEN total > 0 THEN {single("votes / total")} ELSE 0 END AS confidence
      FROM _tally WHERE trial = {n_trials}
    ) AS shares
  ) AS ranked WHERE place = 1""",
    )
