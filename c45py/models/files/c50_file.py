"""A file in C5.0's format, whichever program wrote it: the lines around its trees or rulesets."""

import json
import re

import numpy as np

from c45py.arrays import Singles
from c45py.data.schema import Schema
from c45py.models.classifier import Classifier
from c45py.models.files.c50_reader import EntryReader, Line, Lines, check_weights
from c45py.models.files.description import BUILT, TRAILER, check_format
from c45py.models.files.fingerprint import checksum, damaged
from c45py.models.files.schema_record import Record
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree

MOST_VOTE = 1001  # in thousandths, with room for rounding


class C50File:
    def __init__(self, path: str, content: bytes) -> None:
        end = content.rfind(b"\n" + TRAILER.encode())
        trailer = content[end + 1 + len(TRAILER) :] if end >= 0 else b""
        self._lines = Lines(content, end if end >= 0 else len(content))
        identity = Line(next(self._lines))["id"]
        ours = re.match(r"c45py \S+ format (\d+) (\S+)", identity)
        self.saved: Record | None = None
        if ours:
            check_format(int(ours[1]))
        if trailer or identity.startswith("c45py"):
            record, _, signature = trailer.rstrip().rpartition(b" ")
            signed = end + 1 + len(TRAILER) + len(record)
            if (
                not (ours and record)
                or signature != checksum(memoryview(content)[:signed]).encode()
            ):
                raise damaged(path, "its closing checksum is missing or wrong")
            self.saved = dict(json.loads(record))
        elif not content.endswith(b"\n"):
            raise damaged(path, "its last line is unfinished")
        built = BUILT.search(identity.encode()) if ours else None
        self.built = built[1].decode() if built else None
        self.date, self._is_release_8 = identity[-10:], bool(ours and ours[2] == "c4.5")
        self.values: dict[str, list[str]] = {}
        self.needs_costs = False
        while "entries" not in (line := Line(next(self._lines))).last:
            if "att" in line.last:
                self.values[line["att"]] = line.groups("elts")[0]
            self.needs_costs |= "costs" in line.last
        self._n_entries = max(1, int(line["entries"]))

    def members(self, schema: Schema, costs: Singles | None) -> list[Classifier]:
        reader = EntryReader(self._lines, schema, single=self.saved is None)
        members: list[Classifier] = []
        for number in range(self._n_entries):
            corrections = [] if self.saved is None else self.saved["corrections"][number]
            if self._lines.start_with(b"rules="):
                members.append(_with_votes(reader.ruleset(), corrections))
            else:
                tree = _with_weights(reader.tree(), corrections)._replace(costs=costs)
                members.append(tree._replace(cut_off=0) if self._is_release_8 else tree)
        return members


def _with_votes(ruleset: Ruleset, corrections: list[int]) -> Ruleset:
    pairs = zip(ruleset.rules, corrections or [0] * ruleset.size, strict=True)
    rules = tuple(rule._replace(vote=rule.vote + int(more)) for rule, more in pairs)
    if not all(0 <= rule.vote <= MOST_VOTE for rule in rules):
        raise ValueError("a rule has an impossible vote")
    return ruleset._replace(rules=rules)


def _with_weights(tree: Tree, corrections: list[int]) -> Tree:
    if corrections:
        derived = tree.nodes["weight"].astype(np.float32).view(np.int32)
        tree.nodes["weight"] = (derived + np.array(corrections, np.int32)).view(np.float32)
        check_weights(tree.nodes)
    return tree
