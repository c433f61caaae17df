"""Compares a model file of c45py's with one of C5.0's."""

import re
from itertools import zip_longest

import numpy as np

FIELD = re.compile(r'(\w+)=((?:"(?:\\.|[^"\\])*",?)+)')
COUNTS = ("freq", "cover", "ok", "lift")
SINGLES = {"cut": 8, "low": 7, "mid": 7, "high": 7}  # with the digits that C5.0 writes


def first_difference(ours: str, theirs: str) -> str | None:
    """Thresholds are compared in single precision, and counts to within 0.1%."""
    pairs = zip_longest(_model_lines(ours), _model_lines(theirs), fillvalue="")
    for number, (our_line, their_line) in enumerate(pairs, 2):
        if our_line != their_line and not _same_fields(our_line, their_line):
            return f"line {number}:\n  c45py: {our_line[:200]}\n  C5.0:  {their_line[:200]}"
    return None


def _model_lines(model: str) -> list[str]:
    return [line for line in model.splitlines()[1:] if not line.startswith("c45py ")]


def _same_fields(our_line: str, their_line: str) -> bool:
    ours, theirs = FIELD.findall(our_line), FIELD.findall(their_line)
    return [key for key, _ in ours] == [key for key, _ in theirs] and all(
        _same_value(key, a, b) for (key, a), (_, b) in zip(ours, theirs, strict=True)
    )


def _same_value(key: str, ours: str, theirs: str) -> bool:
    if key not in (*COUNTS, *SINGLES):
        return ours == theirs
    pairs = zip(*(map(float, text.strip('"').split(",")) for text in (ours, theirs)), strict=True)
    if key in COUNTS:
        return all(a == b or abs(a - b) <= 1e-3 * abs(b) + 1e-6 for a, b in pairs)
    rounded = ((np.float32(a), float(f"{np.float32(a):.{SINGLES[key]}g}"), b) for a, b in pairs)
    return all(single == np.float32(b) or printed == b for single, printed, b in rounded)
