from libc.stdint cimport uint64_t

from .best_splits cimport Search
from .bins cimport Split
from .histograms cimport BinnedCases, Cases


cdef bint try_random_split(
    BinnedCases table, const Search* search, int column, Cases cases, uint64_t* state, Split* best
) noexcept nogil
