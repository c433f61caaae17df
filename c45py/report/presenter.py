"""What the reports need from a kind of classifier. Each function takes one member of that kind."""

__lazy_modules__ = ["c45py.models.influences"]

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Protocol

from c45py.arrays import Labels
from c45py.data.dataset import View
from c45py.data.schema import Schema
from c45py.models.influences import Influences
from c45py.workers import Workers

type Record = dict[str, Any]
# A text can list thousands of values, so any that are put together are made only as they are taken.
type Explainer = Callable[[View, Labels, Workers], Iterable[str]]


class Presenter(Protocol):
    def title(self, member: Any, /) -> str: ...

    def text(self, member: Any, schema: Schema, trial: int | None, /) -> Iterable[str]: ...

    def record(self, member: Any, schema: Schema, /) -> Record:
        """As plain data, for JSON."""

    def explainer(self, member: Any, schema: Schema, /) -> Explainer:
        """Why it gives each case its class."""

    def influences(self, member: Any, /) -> Influences:
        """How its conditions move each case's estimate of a class. They become the reasons."""

    def page_columns(self, member: Any, schema: Schema, /) -> Record:
        """What the page's script draws."""

    def memberships(self, member: Any, schema: Schema, /) -> Mapping[int, object]:
        """How the page finds the cases of each of its branches or conditions."""

    def fuzzy_peaks(self, member: Any, /) -> Mapping[int, tuple[float, ...]]:
        """Those of the sets that the page draws, by attribute."""
