from libc.stdint cimport uint8_t

from ..core.intrinsics cimport dispatched_void


cdef dispatched_void count_equal(
    const uint8_t* at, Py_ssize_t length, uint8_t byte, Py_ssize_t* count
) noexcept nogil
