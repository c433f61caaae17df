from libc.stdint cimport uint32_t

from ..core.memory cimport Arena


# Each gives every case its code, lists the distinct values in order, and returns their count.
# Among numbers, NaN stands for an unknown value and minus infinity for N/A.
cdef Py_ssize_t rank_numbers(
    const double* numbers, Py_ssize_t count, uint32_t* codes, double* values, Arena* scratch
) except -1 nogil

# Places are whole numbers below `length`, with unknown and N/A at their own codes. They turn
# into the codes, and the values are places too.
cdef Py_ssize_t rank_places(
    uint32_t* places, Py_ssize_t count, Py_ssize_t length, double* values, Arena* scratch
) except -1 nogil
