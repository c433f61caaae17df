"""Notices a file that was cut short within its last value."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from c45py._kernels.parse.numerals import form_of
from c45py.errors import InputError, quoted
from c45py.io.fields import WORDS_FOR_UNKNOWN, folded

ROWS_COMPARED = 1000


def check_last_value(
    place: str, last: str, above: Sequence[str], warn: Callable[[str], None], mark: str = ""
) -> None:
    """For a last line that has no line end. `mark` is the column's decimal mark, if on record."""
    counts = Counter(text for text in above if folded(text) not in WORDS_FOR_UNKNOWN)
    if last in above or (not last and counts.total() < len(above)):
        return
    fault = (
        f"{place}: the file may be cut short, since it ends without a line end in {quoted(last)}"
    )
    is_word = [not form_of(text)[0] for text in counts]
    if counts and 2 * len(counts) <= counts.total() and all(is_word):
        if whole := [text for text in counts if last and text.startswith(last)]:
            raise InputError(f"{fault}, not {quoted(whole[0])}; mend the line, or end it")
        warn(f"{fault}, which no line above has")
        return
    shapes = Counter(_shape(text) for text in counts.elements())
    if shapes[_shape(last)] < 0.05 * shapes.total() or (mark and not counts and last.isdigit()):
        warn(f"{fault}, which is unlike the column's other values")


def _shape(text: str) -> str:
    return re.sub(r"\d+", "0", text.lstrip("+-")) if form_of(text)[0] else "word" * bool(text)
