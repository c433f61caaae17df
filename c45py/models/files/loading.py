"""Reads a saved model, alone or beside its stem. Nothing in a model file is ever run."""

__lazy_modules__ = ["c45py.io.costs", "c45py.io.names.grammar"]

import datetime
import os
from collections.abc import Callable

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.errors import InputError
from c45py.io.chunks import read_text
from c45py.io.costs import parse_costs
from c45py.io.names.grammar import parse_names
from c45py.models.files.c50_file import C50File
from c45py.models.files.c50_reader import MOST_FIGURES, TooLarge
from c45py.models.files.calibration_record import deciding_costs, derive_calibrated, read_calibrated
from c45py.models.files.checks import texts
from c45py.models.files.description import NewerFormat, read_provenance
from c45py.models.files.fingerprint import IGNORED, check_costs, check_names, damaged, is_reordered
from c45py.models.files.json_file import JsonFile, RecordReader
from c45py.models.files.schema_record import read_costs, read_schema, with_readings
from c45py.models.files.summary_record import read_summary
from c45py.models.model import Model

MOST_BYTES = 4_000_000_000
FAULTS = (ValueError, LookupError, TypeError, AttributeError, OverflowError, RecursionError)


def read_model(
    path: str, stem: str | None, read_member: RecordReader, warn: Callable[[str], None]
) -> Model:
    """With a stem, the model must still fit its .names, whose order of columns then applies."""
    if os.path.isfile(path) and os.path.getsize(path) > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES} bytes")
    content = read_text(path).content
    if b"\r" in content:  # which is far quicker to find than two bytes
        content = content.replace(b"\r\n", b"\n")
    try:
        with np.errstate(all="ignore"):
            is_json = content.startswith(b"{")
            file = JsonFile(path, content, read_member) if is_json else C50File(path, content)
            model = _model(file, path, stem, warn)
    except NewerFormat:
        raise InputError(f"{path} was saved by a newer c45py; upgrade, or build it again") from None
    except TooLarge:
        raise _too_large(path, f"{MOST_FIGURES} class counts and routes") from None
    except StopIteration:
        raise damaged(path, "it ends too soon") from None
    except FAULTS as error:
        detail = str(error) if type(error) is ValueError else "it is not laid out as a model is"
        misfit = f", or does not fit {stem}.names" if stem else ""
        raise InputError(
            f"{path} is damaged{misfit}: {detail}; build the classifier again"
        ) from None
    data = model.provenance and model.provenance.data
    if stem and data and data.has_changed(stem + ".data"):
        warn(
            f"{path} was built from other cases than those now in {stem}.data; build it again,"
            " or use it on its own, with --model and no -f"
        )
    return model


def _model(
    file: C50File | JsonFile, path: str, stem: str | None, warn: Callable[[str], None]
) -> Model:
    date = max(datetime.date.fromisoformat(file.date), datetime.date(100, 1, 1))
    provenance = read_provenance(file.saved, file.built) if file.saved and file.built else None
    if file.saved and provenance and not (stem and os.path.lexists(stem + ".names")):
        schema = read_schema(file.saved["schema"], date)
        costs = read_costs(file.saved["costs"], len(schema.classes))
    else:
        stem = stem or _stem_beside(path)
        schema = parse_names(read_text(stem + ".names"), warn, is_built=True)
        costs = _checked_costs(file, schema, stem, path)
        if file.saved and is_reordered(file.saved.get("schema"), schema):
            warn(
                f"{stem}.names has its attributes in another order than when {path} was built;"
                " cases without a header are read in the new order"
            )
        attributes = tuple(
            a._replace(values=texts(file.values.get(a.name, []))) if a.most_values else a
            for a in schema.attributes
        )
        schema = schema._replace(attributes=attributes, today=date)
    schema = with_readings(schema, file.saved and file.saved.get("readings"))
    is_exact = file.saved and file.saved.get("schema", {}).get("exact_division")
    schema = schema._replace(rounds_division=not is_exact)
    record, n_classes = file.saved and file.saved.get("probabilities"), len(schema.classes)
    deciding = deciding_costs(record, costs, n_classes)
    members = file.members(schema, deciding)
    if len({member.kind for member in members}) != 1:
        raise ValueError("its trials are missing, or of several kinds")
    if record:
        classifier = read_calibrated(record, members, deciding, n_classes)
    else:
        classifier = derive_calibrated(members, costs, n_classes)
    record = file.saved and file.saved.get("summary")
    summary = read_summary(record, schema, classifier.tested_attributes) if record else None
    return Model(classifier, schema, costs, provenance, summary)


def stem_of_model(path: str) -> str:
    """If it was saved under its usual name."""
    return os.path.splitext(path.removesuffix(".json"))[0]


def _stem_beside(path: str) -> str:
    stem = stem_of_model(path)
    if not os.path.lexists(stem + ".names"):
        raise InputError(
            f"{path} was saved by C5.0 or by c45py 0.2 or earlier, so it needs its .names file;"
            " give its stem with -f, or build it again"
        )
    return stem


def _checked_costs(
    file: C50File | JsonFile, schema: Schema, stem: str, path: str
) -> Singles | None:
    def read() -> Singles | None:
        is_present = os.path.lexists(stem + ".costs")
        return (
            parse_costs(read_text(stem + ".costs"), schema, lambda _: None) if is_present else None
        )

    if file.saved is None:
        costs = read() if file.needs_costs else None
        if file.needs_costs and costs is None:
            raise InputError(f"{path} was built with {stem}.costs; restore that file")
        return costs
    fingerprint = file.saved["fingerprint"]
    check_names(fingerprint, schema, stem, path)
    if fingerprint["costs"] == IGNORED:
        return None
    check_costs(fingerprint, costs := read(), stem, path)
    return costs


def _too_large(path: str, limit: str) -> InputError:
    return InputError(
        f"{path} has more than the limit of {limit};"
        " build a smaller classifier, with fewer trials or a larger -m"
    )
