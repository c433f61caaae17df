from libc.stdint cimport uint32_t, uint8_t

from ..core.dataset cimport NativeColumn, NativeDataset


cdef enum:
    LANES = 4
    MOST_COMPARED = 20  # codes; more are counted faster one case at a time

# The attributes that may be tested, by position: first the unordered ones of few values, then
# ordered ones of few values, then the others, each kind by increasing number of values. A node
# counts some prefix of them in a histogram, where a code's bin is at origin + step * code.
#
# The first kind go in groups of LANES, whose bins for each code lie side by side, so that vector
# instructions can work on a whole group. Unknown and N/A have bins there only if the group has any.
cdef struct Positions:
    int count
    int n_compared  # the groups that have at most MOST_COMPARED codes, if there are enough
    int n_grouped  # their step is LANES, and the others' one
    int n_always_counted
    int n_narrow  # these take one byte in `packed`, and the rest of the packed ones two
    int n_packed
    int* attributes
    Py_ssize_t* first_bins  # count + 1 offsets, of a position's bins or else its group's
    Py_ssize_t* origins
    uint8_t* packed  # codes row by row, so that one case is one or two cache lines
    Py_ssize_t row_size
    Py_ssize_t n_rows
    NativeColumn* by_row  # by attribute number, with the codes in `packed` if they fit

# The codes that have bins in a group.
cdef struct CodeRange:
    uint32_t start
    uint32_t stop


cdef class PackedRows:
    cdef Positions positions
    cdef readonly NativeDataset dataset
    cdef uint8_t[::1] packed

    cdef void place_bins(self) noexcept


cdef inline Py_ssize_t offset_in_row(const Positions* positions, int position) noexcept nogil:
    if position < positions.n_narrow:
        return position
    return 2 * position - (positions.n_narrow & ~1)


cdef inline int group_end(const Positions* positions, int first) noexcept nogil:
    return min(first + LANES, positions.n_grouped)


cdef inline CodeRange group_codes(const Positions* positions, int first) noexcept nogil:
    cdef Py_ssize_t origin = positions.origins[first]
    return CodeRange(
        <size_t>(positions.first_bins[first] - origin) // LANES,
        <size_t>(positions.first_bins[group_end(positions, first)] - origin) // LANES,
    )
