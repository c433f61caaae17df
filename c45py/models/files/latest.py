"""Which of a stem's models was built last."""

import contextlib
import datetime
import os
import re
from collections.abc import Callable, Sequence

from c45py.errors import InputError
from c45py.models.files.description import BUILT

HEAD_BYTES = 256
DATE = re.compile(rb'(\d{4}-\d\d-\d\d)"')


def latest_model(paths: Sequence[str], note: Callable[[str], None]) -> str:
    if len(paths) == 1:
        return paths[0]
    (earlier, other), (later, latest) = sorted((_age(path), path) for path in paths)[-2:]
    if earlier == later:
        raise InputError(f"{other} and {latest} are of the same age; choose one with --model")
    reason = "was built after" if later[0] > earlier[0] else "was modified after"
    note(f"using {latest}, which {reason} {other}; --model chooses without this note")
    return latest


def _age(path: str) -> tuple[float, int]:
    """C5.0 and format 1 record only the day, so within it their files' own times must do."""
    try:
        with open(path, "rb") as file:
            head, modified = file.read(HEAD_BYTES), os.fstat(file.fileno()).st_mtime_ns
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    for pattern, tiebreak in ((BUILT, 0), (DATE, modified)):
        with contextlib.suppress(ValueError, OverflowError):
            if found := pattern.search(head):
                return datetime.datetime.fromisoformat(found[1].decode()).timestamp(), tiebreak
    raise InputError(f"{path} is damaged, and may be the latest model; choose one with --model")
