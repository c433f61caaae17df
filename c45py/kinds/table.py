"""The table of kinds, and the saving and loading that go through it."""

__lazy_modules__ = ["c45py.models.files.latest", "c45py.models.files.loading"]

import os
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol

from c45py.arrays import Singles
from c45py.data.dataset import View
from c45py.data.schema import Schema
from c45py.errors import InputError
from c45py.kinds import bayes, forest, fuzzy, rules, scorecard, small_tree, tree
from c45py.models.classifier import Classifier
from c45py.models.files.latest import latest_model
from c45py.models.files.loading import read_model
from c45py.models.model import Model

if TYPE_CHECKING:
    from c45py.export.exporter import Exporter
    from c45py.report.presenter import Presenter, Record

    class Kind(Presenter, Exporter, Protocol):
        """What a kind's module must have."""

        def file(self, model: Model, /) -> Iterable[bytes]: ...

        def read_record(
            self, record: Record, schema: Schema, costs: Singles | None, /
        ) -> Classifier:
            """A member from a JSON file. Anything amiss raises ValueError or LookupError."""

        def questions(self, member: Any, case: View, /) -> Iterator[int]:
            """The attributes that it consults, each before its value is used."""


class Entry(NamedTuple):
    module: Kind
    suffix: str  # of its file


KINDS = {
    "tree": Entry(tree, ".tree"),
    "rules": Entry(rules, ".rules"),
    "small-tree": Entry(small_tree, ".small-tree.json"),
    "scorecard": Entry(scorecard, ".scorecard.json"),
    "forest": Entry(forest, ".forest.json"),
    "naive-bayes": Entry(bayes, ".bayes.json"),
    "fuzzy-tree": Entry(fuzzy, ".fuzzy-tree.json"),
    "fuzzy-rules": Entry(fuzzy, ".fuzzy-rules.json"),
}


def kind_of(classifier: Classifier) -> Kind:
    return KINDS[classifier.kind].module


def model_file(model: Model) -> Iterable[bytes]:
    """In pieces, which may be made only as they are taken."""
    return kind_of(model.classifier).file(model)


def load_model(path: str, stem: str | None, warn: Callable[[str], None]) -> Model:
    def read_member(record: Record, schema: Schema, costs: Singles | None) -> Classifier:
        return KINDS[record["type"]].module.read_record(record, schema, costs)

    return read_model(path, stem, read_member, warn)


def saved_models(stem: str, only_rules: bool = False) -> list[str]:
    kinds = (kind for name, kind in KINDS.items() if name.endswith("rules") or not only_rules)
    return [path for kind in kinds if os.path.exists(path := stem + kind.suffix)]


def find_model(stem: str, only_rules: bool, note: Callable[[str], None]) -> str:
    if paths := saved_models(stem, only_rules):
        return latest_model(paths, note)
    suffix, option = (".rules", " -r") if only_rules else (".tree", "")
    raise InputError(
        f"there is no {stem}{suffix}; build a classifier first: c45py -f {stem}{option}"
    )
