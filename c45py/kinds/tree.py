"""C5.0's and C4.5's decision trees."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from collections.abc import Iterator

from c45py.data.schema import Schema
from c45py.export.dot import tree_statements
from c45py.export.outline import Outcome, paths, tree_branches
from c45py.export.python_trials import tree_trials as python_trials
from c45py.export.sql.trees import tree_steps as sql_steps
from c45py.kinds.lacking import not_in_json as read_record, nothing as fuzzy_peaks
from c45py.models.files.c50_writer import tree_file as file
from c45py.models.influences import tree_influences as influences
from c45py.models.questions import tree_questions as questions
from c45py.models.tree import Tree
from c45py.report.classifier_records import tree_record as record
from c45py.report.explanations import tree_explainer as explainer
from c45py.report.html.classifiers import tree_columns as page_columns
from c45py.report.html.memberships import tree_memberships as memberships
from c45py.report.presenter import Record
from c45py.report.tree_text import tree_text as text


def title(tree: Tree) -> str:
    return "Decision tree"


def exported_record(tree: Tree, schema: Schema) -> Record:
    return record(tree, schema) | {"cut_off": tree.cut_off}


def listed_rules(tree: Tree, schema: Schema) -> Iterator[tuple[list[str], Outcome]]:
    return paths(tree_branches(tree, schema))


def drawing(tree: Tree, schema: Schema, prefix: str) -> Iterator[str]:
    return tree_statements(list(tree_branches(tree, schema)), schema, prefix)
