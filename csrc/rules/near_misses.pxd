from libc.stdint cimport uint16_t, uint64_t

from ..core.intrinsics cimport Lanes


cdef enum:
    LANES = 4

# Weighs sets of cases for a rule that predicts one class.
cdef struct CaseWeights:
    const uint64_t* everyone
    const uint64_t* of_class
    const float* weights  # NULL if every weight and every loss is 1
    const float* losses  # by true class
    const uint16_t* labels

cdef struct Coverage:
    double cases
    double errors

# For every case, the number of conditions that it fails, one binary digit to a bit set:
# digits[block * room + digit].
cdef struct Failures:
    Lanes* digits
    Py_ssize_t n_blocks
    int room

cdef void count_condition(Failures failures, const uint64_t* satisfied, bint adding) noexcept nogil
cdef void weigh_near_misses(
    Failures source,
    Failures target,
    const uint64_t* removed,
    const uint64_t** conditions,
    int n_conditions,
    const CaseWeights* weighing,
    Coverage* covered,
    Coverage* missed,
) noexcept nogil
cdef void find_covered(
    Failures failures, int n_conditions, const uint64_t* everyone, uint64_t* words
) noexcept nogil
