from typing import Any

import numpy as np

from c45py.arrays import Array

class TreeList:
    def arrays(self, test_type: np.dtype[Any]) -> tuple[Array, ...]: ...
