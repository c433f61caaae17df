"""C5.0's rulesets."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from c45py.export.dot import ruleset_statements as drawing
from c45py.export.outline import rules_of as listed_rules
from c45py.export.python_trials import ruleset_trials as python_trials
from c45py.export.sql.rules import rule_steps as sql_steps
from c45py.kinds.lacking import not_in_json as read_record, nothing as fuzzy_peaks
from c45py.models.files.c50_writer import rules_file as file
from c45py.models.influences import rules_influences as influences
from c45py.models.questions import rule_questions as questions
from c45py.models.ruleset import Ruleset
from c45py.report.classifier_records import (
    ruleset_record as exported_record,
    ruleset_record as record,
)
from c45py.report.explanations import rules_explainer as explainer
from c45py.report.html.classifiers import rules_columns as page_columns
from c45py.report.html.memberships import rules_memberships as memberships
from c45py.report.rules_text import rules_text as text


def title(ruleset: Ruleset) -> str:
    return "Rules"
