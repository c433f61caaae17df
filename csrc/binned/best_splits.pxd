from ..core.intrinsics cimport Quad
from .bins cimport Split
from .histograms cimport BinnedCases
from .statistics cimport Criterion


# Where the bins go that hold no cases.
cdef enum Side:
    LEFT
    RIGHT
    HEAVIER

cdef struct Search:
    Criterion criterion
    int width
    const Quad* whole  # the statistic of both branches together
    const Quad* start  # of cases that are on the left whatever the test
    Side absent


cdef void improve_split(
    BinnedCases table, const Search* search, int column, const Quad* histogram, Split* best
) noexcept nogil
