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
    ages = list(map(_age, paths))
    if any(built.tzinfo is None for built, _ in ages):  # C5.0 and format 1 record only the day
        keys = [(built.astimezone().toordinal(), modified) for built, modified in ages]
    else:
        keys = [(round(built.timestamp() * 1e6), 0) for built, _ in ages]
    (earlier, other), (later, latest) = sorted(zip(keys, paths, strict=True))[-2:]
    if earlier == later:
        raise InputError(f"{other} and {latest} are of the same age; choose one with --model")
    reason = "was built after" if later[0] > earlier[0] else "was modified after"
    note(f"using {latest}, which {reason} {other}; --model chooses without this note")
    return latest


def _age(path: str) -> tuple[datetime.datetime, int]:
    """When it says that it was built, and when its file was modified."""
    try:
        with open(path, "rb") as file:
            head, modified = file.read(HEAD_BYTES), os.fstat(file.fileno()).st_mtime_ns
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    for pattern in (BUILT, DATE):
        with contextlib.suppress(ValueError, OverflowError):
            if found := pattern.search(head):
                built = datetime.datetime.fromisoformat(found[1].decode())
                built.astimezone()  # which fails for an impossible year
                return built, modified
    raise InputError(f"{path} is damaged, and may be the latest model; choose one with --model")
