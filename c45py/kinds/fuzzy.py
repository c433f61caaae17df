"""Fuzzy trees, and the rules that are their leaves."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from collections.abc import Iterator

from c45py.data.schema import Schema
from c45py.export.dot import tree_statements
from c45py.export.outline import Outcome, fuzzy_branches, paths
from c45py.kinds.lacking import no_code as python_trials, no_code as sql_decision
from c45py.models.files.fuzzy_record import (
    fuzzy_record as exported_record,
    fuzzy_record as record,
    read_fuzzy as read_record,
)
from c45py.models.files.json_file import json_file
from c45py.models.fuzzy import FuzzyTree, Peaks
from c45py.models.influences import fuzzy_influences as influences
from c45py.models.model import Model
from c45py.models.questions import fuzzy_questions as questions
from c45py.report.explanations import fuzzy_explainer as explainer
from c45py.report.fuzzy_text import fuzzy_text as text
from c45py.report.html.classifiers import fuzzy_columns as page_columns
from c45py.report.html.memberships import fuzzy_memberships as memberships


def title(tree: FuzzyTree) -> str:
    return "Fuzzy rules" if tree.as_rules else "Fuzzy decision tree"


def file(model: Model) -> list[bytes]:
    return json_file(model, record)


def fuzzy_peaks(tree: FuzzyTree) -> dict[int, Peaks]:
    return tree.peaks


def listed_rules(tree: FuzzyTree, schema: Schema) -> Iterator[tuple[list[str], Outcome]]:
    return paths(fuzzy_branches(tree, schema))


def drawing(tree: FuzzyTree, schema: Schema, prefix: str) -> Iterator[str]:
    return tree_statements(list(fuzzy_branches(tree, schema)), schema, prefix)
