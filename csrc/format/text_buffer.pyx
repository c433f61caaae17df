"""A growing buffer of text, with quick forms of printf's %d and %g."""

from libc.math cimport rint
from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.memory cimport reallocate


cdef class Writer:
    def __dealloc__(self):
        free(self.start)

    cdef char* extend(self, Py_ssize_t size) except NULL:
        if self.length + size >= self.room:
            self.start = <char*>reallocate(self.start, 2 * self.room + size + 256)
            self.room = 2 * self.room + size + 256
        self.length += size
        return self.start + self.length - size

    cdef int add(self, bytes text) except -1:
        memcpy(self.extend(len(text)), <const char*>text, len(text))
        return 0

    cdef int add_spaces(self, Py_ssize_t count) except -1:
        memset(self.extend(count), ord(" "), count)
        return 0

    cdef int add_whole(self, long long number) except -1:
        """A number that is not negative."""
        cdef long long rest = number
        cdef int i, size = 1
        while rest >= 10:
            rest //= 10
            size += 1
        cdef char* digits = self.extend(size)
        for i in range(size - 1, -1, -1):
            digits[i] = ord("0") + number % 10
            number //= 10
        return 0

    cdef int add_number(self, double number, int digits) except -1:
        """As %.{digits}g, for a single-precision number or one with no more digits than that."""
        cdef long long limit = 1, scale = 1, whole, rest
        cdef int _
        for _ in range(digits):
            limit *= 10
        if number == 0:
            return self.add_whole(0)
        if not 0.001 <= number < limit - 1:
            return self.add(b"%.*g" % (digits, number))  # C's printf would follow the locale
        while number * scale < limit // 10 and number * scale != rint(number * scale):
            scale *= 10
        whole = <long long>rint(number * scale)
        rest = whole % scale
        self.add_whole(whole // scale)
        if rest:
            self.add(b".")
        while rest:
            scale //= 10
            self.add_whole(rest // scale)
            rest %= scale
        return 0

    cdef int add_single(self, float number) except -1:
        """As %g, but with as many more digits as it takes to read the same number back."""
        cdef double scale = 1
        cdef int digits = 6
        if number == rint(number) and 0 <= number < 1e15:
            return self.add_whole(<long long>number)
        if not 0.001 <= number < 1e5:
            return self.add_number(number, 9)
        while number * scale < 1e5:
            scale *= 10
        while digits < 9 and <float>(rint(number * scale) / scale) != number:
            scale *= 10
            digits += 1
        return self.add_number(number, digits)

    cdef bytes finish(self):
        return self.start[:self.length] if self.length else b""
