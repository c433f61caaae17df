"""The engine's errors and notes, as Python's."""

import contextlib
import os
import re
import warnings
from collections.abc import Iterator

from c45py.errors import InputError

PACKAGE = os.path.dirname(os.path.dirname(__file__)) + os.sep
# The engine gives its advice in the command line's terms.
IN_PYTHON = {
    "(--balance ": "(balance=True ",
    "(-c 100 ": "(confidence=100 ",
    "(-m ": "(min_cases ",
    "(-s ": "(subsets=True ",
    "its stem with -f": "its stem as well",
    "--to json": 'export("json")',
    "c45py predict": "predict()",
    "write ? for an unknown value": "give None for an unknown value",
}
OPTIONS = re.compile("|".join(map(re.escape, IN_PYTHON)))


def _translated(message: str) -> str:
    return OPTIONS.sub(lambda match: IN_PYTHON[match[0]], message)


def warn(message: str) -> None:
    warnings.warn(_translated(message), skip_file_prefixes=(PACKAGE,))


@contextlib.contextmanager
def value_errors() -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise ValueError(_translated(str(error))) from None
