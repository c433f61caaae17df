cimport cython
from libc.stdint cimport uint32_t, uint64_t, uint8_t

from ..core.dataset cimport NativeColumn, NativeDataset
from ..core.memory cimport Arena


cdef enum:
    LANES = 4  # words in a block, which is one `Lanes`
    TILE_BLOCKS = 4
    TILE_WORDS = LANES * TILE_BLOCKS
    TILE_ROWS = 64 * TILE_WORDS

# How one attribute's codes are ranked. A code's rank is the number of cuts that it reaches, where
# a cut is an end of some condition's range. If that would save few digits, it is the code itself.
cdef struct Ranking:
    const NativeColumn* column
    int n_digits
    int first_digit  # if all the attributes' digits are laid end to end
    const uint32_t* cuts  # ascending, and then one that no code reaches; or NULL
    const uint32_t* guesses  # by code >> shift, the least rank that it can have
    int shift
    uint32_t first_value  # its rank
    Py_ssize_t n_steps  # if not 0, `fill_all` makes a set for each rank instead of each digit
    Py_ssize_t first_spare

# The ranks from `first` up to `stop`, which is 0 if there is no limit.
cdef struct Span:
    uint32_t first
    uint32_t stop

# The codes that satisfy a condition: spans of ranks or, if there would be many, a flag for each.
cdef struct CodeSet:
    int attribute
    int ranking
    int n_spans
    Span* spans
    uint8_t* members


@cython.final
cdef class Conditions:
    cdef NativeDataset dataset
    cdef Arena arena
    cdef CodeSet* sets
    cdef Ranking* rankings
    cdef readonly Py_ssize_t count
    cdef int n_rankings
    cdef int n_digits
    cdef Py_ssize_t n_spare

    cdef int describe(self, CodeSet* wanted, condition, set cuts) except -1
    cdef int rank_codes(self, Ranking* ranking, list cuts) except -1
    cdef bint implies(self, Py_ssize_t number, Py_ssize_t other) noexcept nogil
    cdef bint are_opposite(self, Py_ssize_t lower, Py_ssize_t upper) noexcept nogil

    # For each tile of the rows, TILE_WORDS words for each binary digit of their ranks.
    cdef void slice_ranks(
        self, int ranking, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* digits
    ) noexcept nogil

    # Whole tiles of bits for the rows that satisfy a condition, from its attribute's digits.
    cdef void fill(
        self,
        Py_ssize_t number,
        const uint32_t* rows,
        Py_ssize_t n_rows,
        const uint64_t* digits,
        uint64_t* words,
    ) noexcept nogil

    # Likewise, the rows that have a value.
    cdef void fill_valued(
        self, int ranking, Py_ssize_t n_rows, const uint64_t* digits, uint64_t* words
    ) noexcept nogil

    # One tile for each condition. `spare` is room for `n_spare` tiles.
    cdef void fill_all(
        self, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* spare, uint64_t* words
    ) noexcept nogil


cdef inline Py_ssize_t tiles_for(Py_ssize_t n_rows) noexcept nogil:
    return (n_rows + TILE_ROWS - 1) // TILE_ROWS
