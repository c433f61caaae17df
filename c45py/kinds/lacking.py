"""Stand-ins for what a kind does not have."""

from typing import NoReturn

from c45py.errors import InputError


def nothing(*arguments: object) -> dict[int, NoReturn]:
    return {}


def not_in_json(*arguments: object) -> NoReturn:
    raise ValueError("its kind is not saved as JSON")


def no_outline(*arguments: object) -> NoReturn:
    raise InputError("this classifier has no rules or leaves to show; use --to json")


def no_code(*arguments: object) -> NoReturn:
    raise InputError(
        "only the trees and rules of c5.0 and c4.5 can be exported to SQL or Python, and this"
        " classifier is scored in another way; use --to json, or c45py predict"
    )
