from typing import Any

import numpy as np

from c45py.arrays import Array

TEST: np.dtype[Any]

def find_leaves(
    tests: Array, routes: Array, table: Array, columns: Array, limit: float
) -> Array: ...
