"""Finds and reads a stem's saved classifier. Nothing in a model file is ever run."""

import datetime
import json
import os
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from c45py._kernels.tokens import LONGEST_TOKEN
from c45py.arrays import Singles
from c45py.data.costs import parse_costs
from c45py.data.names import parse_names
from c45py.data.schema import MOST_VALUES, Schema
from c45py.data.text import read_text
from c45py.errors import InputError
from c45py.models.c50_reader import (
    MOST_FIGURES,
    EntryReader,
    Line,
    TooLarge,
    check_weights,
    lines_of,
)
from c45py.models.classifier import Classifier
from c45py.models.ensemble import Ensemble
from c45py.models.fingerprint import IGNORED, check_costs, check_names, checksum, damaged
from c45py.models.model_file import FORMAT, TRAILER
from c45py.models.ruleset import Ruleset
from c45py.models.tree import Tree

RULE_SUFFIXES = (".rules", ".fuzzy-rules.json")
SUFFIXES = (".tree", ".bayes.json", ".fuzzy-tree.json", *RULE_SUFFIXES)
MOST_BYTES = 4_000_000_000
MOST_VOTE = 1001  # in thousandths, with room for rounding


class Model(NamedTuple):
    classifier: Classifier
    schema: Schema


def find_model(stem: str, rules: bool, note: Callable[[str], None]) -> str:
    """The one saved last."""
    wanted = [stem + suffix for suffix in (RULE_SUFFIXES if rules else SUFFIXES)]
    found = sorted((os.stat(p).st_mtime_ns, p) for p in wanted if os.path.exists(p))
    if not found:
        raise InputError(
            f"there is no {wanted[0]}; build a classifier first: c45py -f {stem}{' -r' * rules}"
        )
    if len(found) > 1:
        (earlier, other), (later, newest) = found[-2:]
        if earlier == later:
            raise InputError(f"{other} and {newest} are of the same age; choose one with --model")
        note(f"using {newest}, which is newer than {other}; --model chooses without this note")
    return found[-1][1]


def load_model(stem: str, path: str, warn: Callable[[str], None]) -> Model:
    loader = _Loader(stem, path, parse_names(read_text(stem + ".names"), warn))
    if os.path.isfile(path) and os.path.getsize(path) > MOST_BYTES:
        raise _too_large(path, f"{MOST_BYTES} bytes")
    content = read_text(path).content.replace(b"\r\n", b"\n")
    try:
        with np.errstate(all="ignore"):
            members = loader.json(content) if content.startswith(b"{") else loader.c50(content)
    except TooLarge:
        raise _too_large(path, f"{MOST_FIGURES} class counts and routes") from None
    except StopIteration:
        raise damaged(path, "it ends too soon") from None
    except (
        ValueError,
        LookupError,
        TypeError,
        AttributeError,
        OverflowError,
        RecursionError,
    ) as error:
        detail = str(error) if type(error) is ValueError else "it is not laid out as a model is"
        raise InputError(
            f"{path} is damaged, or does not fit {stem}.names: {detail}; build the classifier again"
        ) from None
    return Model(members[0] if len(members) == 1 else Ensemble(tuple(members)), loader.schema)


def _too_large(path: str, limit: str) -> InputError:
    return InputError(
        f"{path} has more than the limit of {limit};"
        " build a smaller classifier, with fewer trials or a larger -m"
    )


class _Loader:
    def __init__(self, stem: str, path: str, schema: Schema) -> None:
        self.stem, self.path, self.schema = stem, path, schema

    def check_version(self, version: int, known: int) -> None:
        if version > known:
            raise InputError(f"{self.path} was saved by a newer c45py; upgrade, or build it again")

    def read_costs(self) -> "Singles | None":
        path = self.stem + ".costs"
        return parse_costs(read_text(path), self.schema) if os.path.lexists(path) else None

    def verified_costs(self, saved: dict[str, Any]) -> "Singles | None":
        check_names(saved, self.schema, self.stem, self.path)
        if saved["costs"] == IGNORED:
            return None
        costs = self.read_costs()
        check_costs(saved, costs, self.stem, self.path)
        return costs

    def adopt(self, date: str, values: Mapping[str, Sequence[str]]) -> None:
        """Take over the model's epoch, and the values that `discrete N` attributes met."""
        if any(len(met) > MOST_VALUES for met in values.values()):
            raise ValueError("an attribute has too many values")
        if any(len(str.encode(v)) >= LONGEST_TOKEN for met in values.values() for v in met):
            raise ValueError("a value is too long")
        attributes = tuple(
            a._replace(values=tuple(values.get(a.name, ()))) if a.room else a
            for a in self.schema.attributes
        )
        today = max(datetime.date.fromisoformat(date), datetime.date(100, 1, 1))
        self.schema = self.schema._replace(attributes=attributes, today=today)

    def json(self, content: bytes) -> list[Classifier]:
        from c45py.models import json_models

        try:
            record = json.loads(content)
        except ValueError:
            raise damaged(self.path, "it is not whole JSON") from None
        self.check_version(record["version"], json_models.VERSION)
        if record.pop("checksum") != checksum(json.dumps(record).encode()):
            raise damaged(self.path, "its checksum is wrong")
        costs = self.verified_costs(record["fingerprint"])
        self.adopt(record["date"], record["values"])
        members = [json_models.read_model(r, self.schema, costs) for r in record["classifiers"]]
        return [members[0], *members[1:]]

    def c50(self, content: bytes) -> list[Classifier]:
        end = content.find(b"\n" + TRAILER.encode())
        trailer = content[end + 1 + len(TRAILER) :] if end >= 0 else b""
        lines = lines_of(content, end if end >= 0 else len(content))
        identity = Line(next(lines))["id"]
        ours = re.match(r"c45py \S+ format (\d+) (\S+)", identity)
        if ours:
            self.check_version(int(ours[1]), FORMAT)
        if trailer or identity.startswith("c45py"):
            record, _, signature = trailer.rstrip().rpartition(b" ")
            signed = end + 1 + len(TRAILER) + len(record)
            if not record or signature != checksum(content[:signed]).encode():
                raise damaged(self.path, "its closing checksum is missing or wrong")
            saved = json.loads(record)
        costs = self.verified_costs(saved["fingerprint"]) if ours else None
        values = {}
        while "entries" not in (line := Line(next(lines))).last:
            if "att" in line.last:
                values[line["att"]] = line.groups("elts")[0]
            elif "costs" in line.last and not ours and (costs := self.read_costs()) is None:
                raise InputError(f"{self.path} was built with {self.stem}.costs; restore that file")
        self.adopt(identity[-10:], values)
        reader = EntryReader(lines, self.schema, single=not ours)
        members: list[Classifier] = []
        for number in range(max(1, int(line["entries"]))):
            entry = reader.entry()
            if ours:
                entry = _corrected(entry, saved["corrections"][number])
            if isinstance(entry, Tree):
                cut_off = 0 if ours and ours[2] == "c4.5" else entry.cut_off
                entry = entry._replace(costs=costs, cut_off=cut_off)
            members.append(entry)
        if not ours and not content.endswith(b"\n"):
            raise damaged(self.path, "its last line is unfinished")
        return members


def _corrected(entry: Tree | Ruleset, corrections: list[int]) -> Tree | Ruleset:
    """Undo what model_file._corrections measured."""
    if isinstance(entry, Ruleset):
        pairs = zip(entry.rules, corrections or [0] * entry.size, strict=True)
        rules = tuple(rule._replace(vote=rule.vote + int(more)) for rule, more in pairs)
        if not all(0 <= rule.vote <= MOST_VOTE for rule in rules):
            raise ValueError("a rule has an impossible vote")
        return entry._replace(rules=rules)
    derived = entry.nodes["weight"].astype(np.float32)
    weights = (derived.view(np.int32) + np.array(corrections or 0, np.int32)).view(np.float32)
    entry.nodes["weight"] = weights
    check_weights(entry.nodes)
    return entry
