"""Copies an application, limited to some of its attributes."""

import os
import re
from collections.abc import Collection

from c45py._kernels.format.case_lines import escaped
from c45py.data.schema import Schema
from c45py.io.chunks import read_text
from c45py.io.names.grammar import BANNER

COPIED_SUFFIXES = (".data", ".test", ".costs")


def limited_copy(stem: str, schema: Schema, kept: Collection[int], origin: str) -> dict[str, bytes]:
    """The new files' contents, by suffix."""
    names = read_text(stem + ".names").content
    names = names[: schema.listing.start if schema.listing else None].rstrip()
    banner = BANNER.match(names)
    assert banner
    names = re.sub(rb"(?m)^[ \t]*;", b"|", banner[0]) + names[banner.end() :]  # C5.0 has no `;`
    if schema.attributes[-1].formula and not re.search(rb"\.\s*(\|.*\s*)*\Z", names):
        names += b"\n."
    # A list cannot be empty, so keeping nothing is written as excluding everything.
    entry, numbers = "included", range(len(schema.attributes))
    listed = [number for number in numbers if number in kept or number == schema.case_weight]
    if not kept:
        entry, listed = "excluded", [number for number in numbers if number not in listed]
    words = [escaped(schema.attributes[number].name) for number in listed]
    ending = f"\n\nattributes {entry}:  | chosen by {origin}\n    " + ",\n    ".join(words) + ".\n"
    present = [suffix for suffix in COPIED_SUFFIXES if os.path.exists(stem + suffix)]
    return {".names": names + ending.encode()} | {s: read_text(stem + s).content for s in present}
