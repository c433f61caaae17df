"""Which of a stem's models was built last."""

import contextlib
import datetime
import os
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from c45py.errors import InputError
from c45py.models.files.description import BUILT

HEAD_BYTES = 256
DATE = re.compile(rb'(\d{4}-\d\d-\d\d)"')


class _Age(NamedTuple):
    day: datetime.date
    built: float | None  # C5.0 and format 1 record only the day
    modified: int


def latest_model(paths: Sequence[str], note: Callable[[str], None]) -> str:
    if len(paths) == 1:
        return paths[0]
    ages = list(map(_age, paths))
    vague_days = {age.day for age in ages if age.built is None}
    times = [(age.day, age.modified if age.day in vague_days else age.built) for age in ages]
    (earlier, other), (later, latest) = sorted(zip(times, paths, strict=True))[-2:]
    if earlier == later:
        raise InputError(f"{other} and {latest} are of the same age; choose one with --model")
    is_vague = earlier[0] == later[0] and later[0] in vague_days
    reason = "was modified after" if is_vague else "was built after"
    note(f"using {latest}, which {reason} {other}; --model chooses without this note")
    return latest


def _age(path: str) -> _Age:
    try:
        with open(path, "rb") as file:
            head, modified = file.read(HEAD_BYTES), os.fstat(file.fileno()).st_mtime_ns
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    with contextlib.suppress(ValueError, OverflowError):
        if found := BUILT.search(head):
            built = datetime.datetime.fromisoformat(found[1].decode())
            return _Age(built.astimezone().date(), built.timestamp(), modified)
    with contextlib.suppress(ValueError):
        if found := DATE.search(head):
            return _Age(datetime.date.fromisoformat(found[1].decode()), None, modified)
    raise InputError(f"{path} is damaged, and may be the latest model; choose one with --model")
