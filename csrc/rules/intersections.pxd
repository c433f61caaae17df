cimport cython
from libc.stdint cimport int32_t, int64_t, uint64_t

from ..core.intrinsics cimport Lanes
from ..core.memory cimport Arena
from .conditions cimport LANES
from .covers cimport CoverWord


# The blocks of a bit set that are not zero, in order.
cdef struct CaseSet:
    Lanes* blocks
    int32_t* places
    Py_ssize_t count

# The cases of a set that are also in a whole bit set, which is applied as they are used.
cdef struct Overlap:
    CaseSet cases
    const Lanes* mask

# One condition of the path in hand.
cdef struct Level:
    const Lanes* satisfied
    uint64_t key  # a set of conditions is known by the sum of their keys
    int64_t stamp  # changes whenever the arena is emptied
    Arena arena  # for the sets whose deepest condition this is
    size_t n_bytes

cdef struct KnownSet:
    uint64_t key
    int64_t stamp
    int level
    CaseSet cases


@cython.final
cdef class Intersections:
    cdef Arena arena
    cdef Level* levels
    cdef int n_levels
    cdef KnownSet* known
    cdef CaseSet everyone
    cdef CaseSet spare
    cdef size_t n_bytes
    cdef size_t most_bytes

    cdef void enter(self, int level, uint64_t key, const uint64_t* satisfied) noexcept nogil
    cdef void forget(self, int level, size_t keep) noexcept nogil
    cdef int narrow(self, int level, uint64_t key, CaseSet* cases) except -1 nogil

    # The cases that satisfy the conditions at some ascending levels, until the next call. Sets
    # that involve level `own` are not worth keeping.
    cdef int find(self, const int* levels, int count, int own, Overlap* found) except -1 nogil

    # Leave only the cases that fail the conditions at both levels.
    cdef void keep_failing(self, int level, int other, Overlap* found) noexcept nogil


cdef inline Py_ssize_t list_words(
    Overlap found, Py_ssize_t first, Py_ssize_t stop, CoverWord* words
) noexcept nogil:
    """The words of some blocks that are not zero."""
    cdef Py_ssize_t i, lane, place, count = 0
    cdef uint64_t bits
    for i in range(first, stop):
        for lane in range(LANES):
            place = LANES * <Py_ssize_t>found.cases.places[i] + lane
            bits = (<const uint64_t*>found.cases.blocks)[LANES * i + lane]
            bits &= (<const uint64_t*>found.mask)[place]
            words[count].bits, words[count].place = bits, place
            count += bits != 0
    return count


cdef inline uint64_t key_of(uint64_t number) noexcept nogil:
    """SplitMix64."""
    number = (number + 1) * 0x9E3779B97F4A7C15ULL
    number = (number ^ number >> 30) * 0xBF58476D1CE4E5B9ULL
    number = (number ^ number >> 27) * 0x94D049BB133111EBULL
    return number ^ number >> 31
