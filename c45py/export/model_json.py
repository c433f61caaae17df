"""The whole model as JSON. docs/model-files.md describes every key."""

from c45py.data.schema import Attribute, Schema
from c45py.export.exporter import Exporter, calibration_settings
from c45py.models.ensemble import members_of
from c45py.models.model import Model
from c45py.report.classifier_records import costs_record, formula_record
from c45py.report.json_document import dump
from c45py.report.presenter import Record


def model_json(model: Model, kind: Exporter) -> str:
    classifier, schema, costs, *_ = model
    members, needed = members_of(classifier), schema.with_inputs(classifier.tested_attributes)
    record = {
        "classes": schema.classes,
        "default_class": schema.classes[classifier.default_class],
        "target": None if schema.target is None else schema.attributes[schema.target].name,
        "class_thresholds": schema.class_thresholds,
        "costs": costs_record(None if classifier.kind == "rules" else costs),
        "epoch": schema.epoch.isoformat(),
        "attributes": [
            _attribute(attribute, schema)
            | {"needed": number in needed, "not_applicable": schema.knows_not_applicable(number)}
            for number, attribute in enumerate(schema.attributes)
        ],
        "calibration": calibration_settings(model),
        "classifiers": [kind.exported_record(member, schema) for member in members],
    }
    return "".join(dump("export", record)).replace("</", "<\\/")  # so that it can stand in a page


def _attribute(attribute: Attribute, schema: Schema) -> Record:
    return {
        "name": attribute.name,
        "type": attribute.kind.value,
        "values": attribute.values,
        "ordered": attribute.ordered,
        "formula": formula_record(attribute, schema) or None,
    }
