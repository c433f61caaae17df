cdef class Writer:
    cdef char* start
    cdef Py_ssize_t length
    cdef Py_ssize_t room

    cdef char* extend(self, Py_ssize_t size) except NULL
    cdef int add(self, bytes text) except -1
    cdef int add_spaces(self, Py_ssize_t count) except -1
    cdef int add_whole(self, long long number) except -1
    cdef int add_number(self, double number, int digits) except -1
    cdef int add_single(self, float number) except -1
    cdef bytes finish(self)
