"""Names for the array types that the layers pass to each other."""

from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    import numpy as np
    from numpy.typing import NDArray

type Array = NDArray[Any]
type Doubles = NDArray[np.float64]
type Singles = NDArray[np.float32]
type Labels = NDArray[np.uint16]
type Rows = NDArray[np.uint32]
type Mask = NDArray[np.bool_]
