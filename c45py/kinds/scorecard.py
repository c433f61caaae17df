"""Scorecards."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from c45py.export.dot import scorecard_statements as drawing
from c45py.export.python_binary import scorecard_trials as python_trials
from c45py.export.small_outline import scorecard_rules as listed_rules
from c45py.export.sql.scorecard import scorecard_decision as sql_decision
from c45py.kinds.lacking import (
    nothing as fuzzy_peaks,
)
from c45py.models.binary_influences import scorecard_influences as influences
from c45py.models.files.json_file import json_file
from c45py.models.files.small_records import (
    read_scorecard as read_record,
    scorecard_record as exported_record,
    scorecard_record as record,
)
from c45py.models.model import Model
from c45py.models.questions import every_attribute as questions
from c45py.models.scorecard import Scorecard
from c45py.report.binary_explanations import scorecard_explainer as explainer
from c45py.report.html.binary_classifiers import scorecard_columns as page_columns
from c45py.report.html.memberships import scorecard_memberships as memberships
from c45py.report.scorecard_text import scorecard_text as text


def title(card: Scorecard) -> str:
    return "Scorecard"


def file(model: Model) -> list[bytes]:
    return json_file(model, exported_record)
