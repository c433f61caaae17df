"""Stand-ins for what a kind does not have."""

from typing import NoReturn

from c45py.errors import InputError


def nothing(*arguments: object) -> dict[int, NoReturn]:
    return {}


def not_in_json(*arguments: object) -> NoReturn:
    raise ValueError("its kind is not saved as JSON")


def no_outline(*arguments: object) -> NoReturn:
    raise InputError("this classifier has no rules or leaves to show; use --to json")


def no_forest_outline(*arguments: object) -> NoReturn:
    raise InputError(
        "a forest has too many trees to draw or list; use --to json, or build a classifier that"
        " can be read, with --max-leaves or --max-rules"
    )


def no_code(*arguments: object) -> NoReturn:
    raise InputError(
        "fuzzy and naive Bayes classifiers cannot be exported to SQL or Python; use --to json, or"
        " c45py predict"
    )
