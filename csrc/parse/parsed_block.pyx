"""The cells of one block of cases."""

cimport cython
from libc.math cimport INFINITY, NAN, copysign, fabs, isfinite, isnan, rint
from libc.stdlib cimport free

from ..core.dataset cimport FIRST_VALUE, NOT_APPLICABLE, UNKNOWN
from ..core.memory cimport allocate, checked, reallocate
from .quantities cimport powers_of_ten


@cython.final
cdef class ParsedBlock:
    def __cinit__(self, Py_ssize_t n_numeric, Py_ssize_t n_categories, Py_ssize_t room):
        self.cells.room, self.n_odd, self.odd_room = room, FIRST_VALUE, FIRST_VALUE
        self.cells.numbers = <int32_t*>allocate(n_numeric * room * sizeof(int32_t))
        self.cells.codes = <uint16_t*>allocate(n_categories * room * sizeof(uint16_t))
        self.cells.odd_numbers = <double*>allocate(self.odd_room * sizeof(double))
        self.cells.odd_numbers[<int>UNKNOWN] = NAN
        self.cells.odd_numbers[<int>NOT_APPLICABLE] = -INFINITY

    def __dealloc__(self):
        free(self.cells.numbers)
        free(self.cells.codes)
        free(self.cells.narrow_codes)
        free(self.cells.odd_numbers)

    def __len__(self):
        return self.cells.count

    cdef int narrow(self, Py_ssize_t n_categories) except -1 nogil:
        """Once the block is complete, keep its codes in half the room if they fit."""
        cdef uint8_t* narrow_codes = <uint8_t*>allocate(n_categories * self.cells.room)
        cdef const uint16_t* codes = self.cells.codes
        cdef Py_ssize_t i, column, room = self.cells.room, count = self.cells.count
        cdef uint16_t bits = 0
        for column in range(n_categories):
            for i in range(column * room, column * room + count):
                narrow_codes[i] = <uint8_t>codes[i]
                bits |= codes[i]
        if bits > 0xFF:
            free(narrow_codes)
        else:
            free(self.cells.codes)
            self.cells.codes, self.cells.narrow_codes = NULL, narrow_codes
        return 0

    cdef int store(self, double number, int32_t* cell) except -1 nogil:
        cdef int decimals
        cdef double digits
        if not isfinite(number):
            cell[0] = cell_of(UNKNOWN if isnan(number) else NOT_APPLICABLE, ODD)
            return 0
        for decimals in range(MOST_DECIMALS + 1):
            digits = rint(number * powers_of_ten[decimals])
            if fabs(digits) > MOST_DIGITS:
                break
            if digits / powers_of_ten[decimals] == number:
                cell[0] = cell_of(<int64_t>digits, decimals)
                return 0
        return store_odd(self, number, cell)

    cdef inline int store_like(self, double number, int decimals, int32_t* cell) except -1 nogil:
        """Tries the decimals of the column's last number first. Returns those for the next."""
        cdef double digits = number * powers_of_ten[decimals]
        if fabs(digits) < MOST_DIGITS:
            digits = <int64_t>(digits + copysign(0.5, digits))
            if digits / powers_of_ten[decimals] == number:
                cell[0] = cell_of(<int64_t>digits, decimals)
                return decimals
        self.store(number, cell)
        return decimals if cell[0] & ODD == ODD else cell[0] & ODD


cdef inline int store_odd(ParsedBlock block, double number, int32_t* cell) except -1 nogil:
    if block.n_odd > MOST_DIGITS:  # only in a line of gigabytes
        checked(NULL)
    if block.n_odd == block.odd_room:
        block.cells.odd_numbers = <double*>reallocate(
            block.cells.odd_numbers, 2 * block.odd_room * sizeof(double)
        )
        block.odd_room *= 2
    block.cells.odd_numbers[block.n_odd] = number
    cell[0] = cell_of(block.n_odd, ODD)
    block.n_odd += 1
    return 0


def block_of(const double[::1] meanings, bint is_numeric):
    """A block of one column, of numbers or of codes."""
    cdef Py_ssize_t row, count = meanings.shape[0]
    cdef ParsedBlock block = ParsedBlock(is_numeric, not is_numeric, count)
    cdef int decimals = 0
    cdef bint is_sorted, has_room = count < MOST_DIGITS - FIRST_VALUE
    block.cells.count = count
    with nogil:
        for row in range(count):
            # After one odd number the column must be sorted, so the others' digits are of no use.
            is_sorted = has_room and block.n_odd > FIRST_VALUE
            if is_sorted and isfinite(meanings[row]) and meanings[row] != 0:
                store_odd(block, meanings[row], &block.cells.numbers[row])
            elif is_numeric:
                decimals = block.store_like(meanings[row], decimals, &block.cells.numbers[row])
            else:
                block.cells.codes[row] = <uint16_t>meanings[row]
    return block
