"""What a model needs of its stem, so that a change is noticed instead of altering predictions."""

import zlib
from collections.abc import Iterable, Iterator
from typing import Any

from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.errors import InputError, quoted
from c45py.models.model import Model

IGNORED = "ignored"


def checksum(content: bytes | memoryview) -> str:
    return f"{zlib.crc32(content):08x}"


def with_checksum(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The last line ends with a space and the `checksum` of all that is before it."""
    so_far = 0
    for piece in pieces:
        so_far = zlib.crc32(piece, so_far)
        yield piece
    yield f" {so_far:08x}\n".encode()


def damaged(path: str, detail: str) -> InputError:
    return InputError(
        f"{path} is damaged, edited or cut short: {detail}; build the classifier again"
    )


def fingerprint(model: Model, ignores_costs: bool) -> dict[str, Any]:
    schema, used = model.schema, model.classifier.tested_attributes
    return {
        "classes": _classes(schema),
        "costs": IGNORED if ignores_costs else _costs(model.costs),
        "attributes": {
            schema.attributes[number].name: _declaration(schema, number)
            for number in sorted(schema.with_inputs(used))
        },
    }


def check_names(saved: dict[str, Any], schema: Schema, stem: str, path: str) -> None:
    def changed(what: str) -> InputError:
        return InputError(
            f"{stem}.names has changed since {path} was built: {what}; restore it, or build again"
        )

    if saved["classes"] != _classes(schema):
        raise changed("the classes are not the same, or not in the same order")
    numbers = schema.numbers
    for name, declaration in saved["attributes"].items():
        if name not in numbers:
            raise changed(f"attribute {quoted(name)} is gone")
        if declaration != _declaration(schema, numbers[name]):
            raise changed(f"attribute {quoted(name)} has another type, formula or list of values")


def is_reordered(record: dict[str, Any] | None, schema: Schema) -> bool:
    """`record` is the model's own schema, if it has one."""
    numbers, saved = schema.numbers, record["attributes"] if record else []
    places = [numbers[a["name"]] for a in saved if a["name"] in numbers and "formula" not in a]
    return places != sorted(places)


def check_costs(saved: dict[str, Any], costs: Singles | None, stem: str, path: str) -> None:
    if saved["costs"] != _costs(costs):
        what = (
            "is gone or empty" if costs is None else "has changed" if saved["costs"] else "is new"
        )
        raise InputError(f"{stem}.costs {what} since {path} was built; undo that, or build again")


def _digest(*parts: object) -> str:
    return checksum(ascii(parts).encode())


def _classes(schema: Schema) -> str:
    return _digest(schema.classes)


def _costs(costs: Singles | None) -> str | None:
    return None if costs is None else _digest(costs.tolist())


def _declaration(schema: Schema, number: int) -> str:
    """Not its position, which the cases follow, nor the values of `discrete N`, which are saved."""
    attribute = schema.attributes[number]
    formula = [
        (
            operation,
            schema.attributes[int(operand or 0)].name if operation == "attribute" else operand,
        )
        for operation, operand in attribute.formula
    ]
    return _digest(attribute.kind.value, () if attribute.most_values else attribute.values, formula)
