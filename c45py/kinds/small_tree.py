"""Trees of at most so many leaves."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from c45py.export.dot import small_tree_statements as drawing
from c45py.export.python_binary import small_tree_trials as python_trials
from c45py.export.small_outline import small_tree_rules as listed_rules
from c45py.export.sql.small_tree import small_tree_decision as sql_decision
from c45py.kinds.lacking import (
    nothing as fuzzy_peaks,
)
from c45py.models.binary_influences import small_tree_influences as influences
from c45py.models.files.json_file import json_file
from c45py.models.files.small_records import (
    read_small_tree as read_record,
    small_tree_record as exported_record,
    small_tree_record as record,
)
from c45py.models.model import Model
from c45py.models.questions import small_tree_questions as questions
from c45py.models.small_tree import SmallTree
from c45py.report.binary_explanations import small_tree_explainer as explainer
from c45py.report.html.binary_classifiers import small_tree_columns as page_columns
from c45py.report.html.memberships import small_tree_memberships as memberships
from c45py.report.small_tree_text import small_tree_text as text


def title(tree: SmallTree) -> str:
    return "Small tree"


def file(model: Model) -> list[bytes]:
    return json_file(model, exported_record)
