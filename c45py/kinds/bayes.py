"""Naive Bayes."""

from c45py.kinds import EVERY_MODULE

__lazy_modules__ = EVERY_MODULE

from c45py.data.schema import Schema
from c45py.kinds.lacking import (
    no_code as python_trials,
    no_code as sql_decision,
    no_outline as drawing,
    no_outline as listed_rules,
    nothing as fuzzy_peaks,
    nothing as memberships,
)
from c45py.models.bayes import NaiveBayes
from c45py.models.files.bayes_record import (
    bayes_record as record,
    read_bayes as read_record,
)
from c45py.models.files.json_file import json_file
from c45py.models.influences import bayes_influences as influences
from c45py.models.model import Model
from c45py.models.questions import every_attribute as questions
from c45py.report.bayes_text import bayes_text as text
from c45py.report.explanations import bayes_explainer as explainer
from c45py.report.html.classifiers import bayes_columns as page_columns
from c45py.report.presenter import Record


def title(classifier: NaiveBayes) -> str:
    return "Naive Bayes"


def exported_record(classifier: NaiveBayes, schema: Schema) -> Record:
    return record(classifier, schema) | {"temperature": classifier.temperature}


def file(model: Model) -> list[bytes]:
    return json_file(model, record)
