from collections.abc import Callable, Mapping

from c45py.data.schema import Schema
from c45py.models.tree import Tree

class TreeWriter:
    def __init__(
        self,
        tree: Tree,
        schema: Schema,
        spell: Callable[[str], bytes],
        thresholds: Mapping[int, object],
    ) -> None: ...
