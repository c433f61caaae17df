from collections.abc import Sequence

from c45py._kernels.core.dataset import NativeDataset
from c45py.models.conditions import Condition

class Conditions:
    def __init__(self, conditions: Sequence[Condition], dataset: NativeDataset) -> None: ...
