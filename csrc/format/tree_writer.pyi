from collections.abc import Callable

from c45py.arrays import Array
from c45py.data.schema import Schema
from c45py.models.tree import Tree

class TreeWriter:
    def __init__(
        self,
        tree: Tree,
        schema: Schema,
        spell: Callable[[str], bytes],
        spell_threshold: Callable[[int], tuple[bytes, ...]],
        is_plain: Array,
    ) -> None: ...
