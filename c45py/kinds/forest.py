"""Forests."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from c45py.export.python_binary import forest_trials as python_trials
from c45py.export.sql.forest import forest_decision as sql_decision
from c45py.kinds.lacking import (
    no_forest_outline as drawing,
    no_forest_outline as listed_rules,
    nothing as fuzzy_peaks,
    nothing as memberships,
)
from c45py.models.binary_influences import forest_influences as influences
from c45py.models.files.forest_record import (
    forest_record as exported_record,
    forest_summary as record,
    read_forest as read_record,
)
from c45py.models.files.json_file import json_file
from c45py.models.forest import Forest
from c45py.models.model import Model
from c45py.models.questions import every_attribute as questions
from c45py.report.binary_explanations import forest_explainer as explainer
from c45py.report.forest_text import forest_text as text
from c45py.report.html.binary_classifiers import forest_columns as page_columns


def title(forest: Forest) -> str:
    return "Forest"


def file(model: Model) -> list[bytes]:
    return json_file(model, exported_record)
