from libc.stdint cimport uint16_t, uint32_t, uint8_t


ctypedef fused Code:
    uint8_t
    uint16_t
    uint32_t

cdef enum:
    UNKNOWN = 0
    NOT_APPLICABLE = 1
    FIRST_VALUE = 2

cdef enum Scale:
    ABSENT
    CONTINUOUS
    UNORDERED
    ORDERED

cdef struct NativeColumn:
    const void* codes
    const double* values  # of a continuous column, from code FIRST_VALUE on
    uint32_t n_codes
    int width  # bytes per code
    Py_ssize_t stride  # bytes from one row's code to the next
    Scale scale
    bint has_unknown
    bint has_not_applicable


cdef class NativeDataset:
    cdef NativeColumn* columns  # by attribute number
    cdef const uint16_t* labels
    cdef readonly int n_attributes
    cdef readonly int n_classes
    cdef readonly Py_ssize_t n_rows
    cdef list owners


cdef inline const void* code_address(const NativeColumn* column, Py_ssize_t row) noexcept nogil:
    return <const char*>column.codes + row * column.stride


cdef inline uint32_t code_at(const NativeColumn* column, Py_ssize_t row) noexcept nogil:
    if column.width == 1:
        return (<const uint8_t*>code_address(column, row))[0]
    if column.width == 2:
        return (<const uint16_t*>code_address(column, row))[0]
    return (<const uint32_t*>code_address(column, row))[0]


cdef inline double value_of(const NativeColumn* column, uint32_t code) noexcept nogil:
    return column.values[code - FIRST_VALUE]


cdef inline uint32_t highest_code(const NativeColumn* column, double threshold) noexcept nogil:
    """The highest code at or below a threshold, which is N/A's if no value is."""
    cdef uint32_t code, low = FIRST_VALUE - 1, high = column.n_codes
    while high - low > 1:
        code = low + (high - low) // 2
        if value_of(column, code) <= threshold:
            low = code
        else:
            high = code
    return low
