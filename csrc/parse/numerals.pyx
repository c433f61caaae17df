"""Turns a numeral into the number that C5.0 keeps, by its column's format."""

cimport cython
from libc.math cimport NAN, floor
from libc.string cimport strcmp, strlen

from .forms cimport (
    DATED,
    FITS_COMMA,
    FITS_DAY_FIRST,
    HAS_COMMA,
    HAS_POINT,
    PREFIXED,
    is_letter,
)
from .moments cimport DAY_FIRST, MONTH_FIRST, NO_ORDER, SECONDS_PER_DAY, read_moment
from .quantities cimport read_quantity


cdef inline bint is_listed(const char* unit, const char* units) noexcept nogil:
    while units[0]:
        if strcmp(unit, units) == 0:
            return True
        units += strlen(units) + 1
    return False


cdef inline double count_of(int64_t seconds, const Format* format) noexcept nogil:
    """Days, seconds or minutes; NaN for a date with a time of day."""
    if format.notation == TIMESTAMP:
        return floor((seconds + 30 - format.epoch_day * SECONDS_PER_DAY) / 60.0)
    if format.notation == TIME:
        return seconds
    return NAN if seconds % SECONDS_PER_DAY else seconds // SECONDS_PER_DAY


cdef bint read_numeral(Span span, const Format* format, double* value) noexcept nogil:
    cdef Quantity quantity, rival
    cdef int64_t seconds = 0
    cdef int form
    if format.notation != NUMBER:
        form = read_moment(span, format.order, &seconds)
        value[0] = count_of(seconds, format)
        return form and (form & DATED == 0) == (format.notation == TIME) and value[0] == value[0]
    form = read_quantity(span, format.decimal_mark, &quantity)
    if not form:
        return False
    if form & HAS_COMMA and not format.is_settled and read_quantity(span, ord(","), &rival):
        return False
    value[0] = quantity.value
    if quantity.unit[0]:
        return is_listed(quantity.unit, format.units)
    return not format.needs_unit or quantity.value == 0


cdef int classify(Span span, Quantity* quantity) noexcept nogil:
    cdef Quantity rival
    cdef int64_t seconds = 0
    cdef int other, form = read_quantity(span, ord("."), quantity)
    if not form:
        form = read_quantity(span, ord(","), quantity)
    elif not form & (HAS_POINT | HAS_COMMA):
        form |= FITS_COMMA
    elif could_be_thousands(span) and read_quantity(span, ord(","), &rival):
        form |= FITS_COMMA
    if form & PREFIXED and is_letter(quantity.unit[0]):
        form *= may_be_currency(quantity.unit)
    elif form and not (is_letter(quantity.unit[0]) and 1900 <= quantity.value < 2100):
        return form  # or it may be a year and a month
    other = read_moment(span, DAY_FIRST, &seconds)
    if other & FITS_DAY_FIRST or not other:
        other |= read_moment(span, MONTH_FIRST, &seconds)
    if not other:
        return form
    quantity.value, quantity.unit[0] = seconds, 0
    return other


cdef inline bint may_be_currency(const char* unit) noexcept nogil:
    """Otherwise it starts a code, as in Z123."""
    cdef Py_ssize_t length = 0, n_capitals = 0
    while is_letter(unit[length]):
        n_capitals += unit[length] < ord("a")
        length += 1
    return unit[length] != 0 or length == n_capitals == 3 or is_listed(unit, b"Rs\0kr\0")


cdef inline bint could_be_thousands(Span span) noexcept nogil:
    """A quick look, which spares most decimals a second reading."""
    return span.end - span.at > 4 and (span.end - 2)[0] != ord(".") != (span.end - 3)[0]


@cython.final
cdef class NumeralFormat:
    def __cinit__(
        self,
        Notation notation,
        int64_t epoch_day=0,
        str decimal_mark="",
        tuple units=(),
        bint needs_unit=False,
        DateOrder order=NO_ORDER,
        bint has_numeric_markers=False,
    ):
        self.units = "".join([unit + "\0" for unit in units]).encode()
        self.format = Format(
            notation,
            ord(decimal_mark or "."),
            bool(decimal_mark),
            not (needs_unit or has_numeric_markers),
            needs_unit,
            self.units,
            order,
            epoch_day,
        )

    def read(self, str text):
        """The number that a numeral stands for, or None."""
        cdef bytes token = text.encode()
        cdef double value = 0
        return value if read_numeral(span_of(token), &self.format, &value) else None

    def count(self, const double[:] seconds):
        """The numbers for moments that were never text. Those that do not fit are NaN."""
        import numpy as np  # only now, so that cases can be parsed while it loads

        counts = np.empty(seconds.shape[0])
        cdef double[::1] out = counts
        cdef Py_ssize_t i
        with nogil:
            for i in range(seconds.shape[0]):
                out[i] = count_of(<int64_t>seconds[i], &self.format) if seconds[i] >= 0 else NAN
        return counts


cdef inline Span span_of(bytes token):
    cdef const uint8_t* start = token
    return Span(start, start + len(token))


def form_of(str text):
    """Its Form, which is 0 if it is no numeral; its unit; and its value."""
    cdef bytes token = text.encode()
    cdef Quantity quantity
    cdef int form = classify(span_of(token), &quantity)
    return (form, quantity.unit.decode(errors="replace"), quantity.value) if form else (0, "", NAN)


def parse_numeral(str text, Notation notation):
    """As it would be read in a case, were nothing known of its column."""
    return NumeralFormat(notation).read(text)
