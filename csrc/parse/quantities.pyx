"""Reads numbers as people write them: with thousands, decimal commas, currencies and units."""

from libc.float cimport FLT_MAX
from libc.math cimport fabs, floor
from libc.stdint cimport uint64_t
from libc.string cimport memcpy

from .forms cimport (
    FITS_COMMA,
    FITS_POINT,
    HAS_COMMA,
    HAS_POINT,
    PADDED,
    PARENTHESES,
    PREFIXED,
    SPACED,
    WHOLE,
    byte_at,
    is_digit,
    is_letter,
    take,
)


cdef extern from "<locale.h>" nogil:
    """
    #ifdef __APPLE__
    #include <xlocale.h>
    #endif
    """
    ctypedef void* locale_t
    enum: LC_ALL_MASK
    locale_t newlocale(int categories, const char* name, locale_t base)
    double strtod_l(const char* text, char** end, locale_t locale)


cdef enum:
    LONGEST_NUMBER = 400

# The program that imports c45py may have chosen a locale with a decimal comma.
cdef locale_t c_locale = newlocale(LC_ALL_MASK, "C", NULL)
if c_locale == NULL:
    raise MemoryError

powers_of_ten = [float(10**<object>power) for power in range(23)]


cdef bint read_c_number(const char* text, double* value) noexcept nogil:
    cdef char* end
    value[0] = strtod_l(text, &end, c_locale) + 0.0  # which turns -0 into 0
    # Thresholds are worked out in single precision, so values must fit it.
    return end != text and end[0] == 0 and fabs(value[0]) <= FLT_MAX


cdef inline int space_length(const Span* span) noexcept nogil:
    """Of a space, a no-break space, or a thin one of either kind; otherwise 0."""
    cdef uint8_t first = byte_at(span, 0)
    if first < 0xC2:
        return first == ord(" ")
    if first == 0xC2:
        return 2 * (byte_at(span, 1) == 0xA0)
    return 3 * (first == 0xE2 and byte_at(span, 1) == 0x80 and byte_at(span, 2) in (0x89, 0xAF))


cdef inline int read_sign(Span* span) noexcept nogil:
    if byte_at(span, 0) == 0xE2 and byte_at(span, 1) == 0x88 and byte_at(span, 2) == 0x92:
        span.at += 3
        return -1
    return take(span, ord("+")) or -take(span, ord("-"))


cdef inline bint is_symbol(uint8_t byte) noexcept nogil:
    return byte >= 0x80 or byte == ord("$") or byte == ord("%")


cdef Py_ssize_t read_prefix(Span* span, char* unit) noexcept nogil:
    """A currency's sign or code. Returns its length."""
    cdef Py_ssize_t length = 0
    cdef Span rest
    while length < 8 and (is_letter(byte_at(span, 0)) or is_symbol(byte_at(span, 0))):
        rest = span[0]
        if space_length(span) or read_sign(&rest):
            break
        unit[length] = span.at[0]
        span.at += 1
        length += 1
    if length:
        span.at += space_length(span)
    return length


cdef bint read_suffix(Span span, char* unit, Py_ssize_t length) noexcept nogil:
    """All that is left. Its only digit may be a last 2 or 3, as in m2."""
    span.at += space_length(&span)
    cdef Py_ssize_t i, size = span.end - span.at
    if not (0 < size < UNIT_ROOM - length and (is_letter(span.at[0]) or is_symbol(span.at[0]))):
        return False
    for i in range(size):
        if is_digit(span.at[i]) and not (
            i == size - 1 and span.at[i] in b"23" and span.at[i - 1] in b"mt"
        ):
            return False
    memcpy(unit + length, span.at, size)
    unit[length + size] = 0
    return True


cdef inline int read_digits(Span* span, char* plain, int* length, uint64_t* digits) noexcept nogil:
    """Adds them to `plain` and `digits`, and returns how many there were."""
    cdef const uint8_t* at = span.at
    cdef char* copy = plain + length[0]
    cdef uint64_t number = digits[0]
    cdef int count = 0
    while at + count < span.end and is_digit(at[count]):
        number = 10 * number + (at[count] - ord("0"))
        copy[count] = at[count]
        count += 1
    span.at, length[0], digits[0] = at + count, length[0] + count, number
    return count


cdef inline int gap_length(const Span* span, uint8_t other_mark) noexcept nogil:
    """Of what parts thousands, if that stands here before a digit; otherwise 0."""
    cdef uint8_t first = byte_at(span, 0)
    cdef int length = space_length(span) or first == other_mark or first == ord("'")
    if first == 0xE2 and byte_at(span, 1) == 0x80 and byte_at(span, 2) == 0x99:
        length = 3
    return length if length and is_digit(byte_at(span, length)) else 0


cdef int read_magnitude(Span* span, uint8_t mark, double* value) noexcept nogil:
    cdef char plain[LONGEST_NUMBER + 1]  # as C writes it
    cdef uint64_t digits = 0, exponent = 0
    cdef uint8_t other_mark = ord(".") + ord(",") - mark
    cdef int length = 0, decimals = 0, form = FITS_POINT if mark == ord(".") else FITS_COMMA
    cdef int group = read_digits(span, plain, &length, &digits), gap = gap_length(span, other_mark)
    if group > 1 and plain[0] == ord("0"):
        form |= PADDED
    if gap and not (0 < group < 4 and plain[0] != ord("0")):
        return 0
    while gap:
        if span.at[0] != other_mark:
            form |= SPACED
        else:
            form |= HAS_COMMA if mark == ord(".") else HAS_POINT
        span.at += gap
        group, gap = read_digits(span, plain, &length, &digits), gap_length(span, other_mark)
        if group != 3 and not (group == 2 and gap and span.at[0] == ord(",")):  # as in India
            return 0
    cdef int n_digits = length
    if take(span, mark):
        form |= HAS_POINT if mark == ord(".") else HAS_COMMA
        plain[length] = ord(".")
        length += 1
        decimals = read_digits(span, plain, &length, &digits)
    if n_digits + decimals == 0:
        return 0
    cdef int signed_ = byte_at(span, 1) in b"+-"
    if (byte_at(span, 0) | 32) == ord("e") and is_digit(byte_at(span, 1 + signed_)):
        memcpy(plain + length, span.at, 1 + signed_)
        span.at, length = span.at + 1 + signed_, length + 1 + signed_
        read_digits(span, plain, &length, &exponent)
    elif n_digits + decimals < 20 and not digits >> 53:
        value[0] = digits / powers_of_ten[decimals]  # with so few digits, it rounds correctly
        return form
    plain[length] = 0
    return form if read_c_number(plain, value) else 0


cdef int read_quantity(Span span, uint8_t decimal_mark, Quantity* quantity) noexcept nogil:
    cdef int form = 0, sign = 0
    cdef Py_ssize_t n_prefixed = 0
    if span.end - span.at > LONGEST_NUMBER:
        return 0
    if not is_digit(byte_at(&span, 0)):
        sign = read_sign(&span)
        n_prefixed = read_prefix(&span, quantity.unit)
        if not sign and span.at < span.end and (span.end - 1)[0] == ord(")"):
            if take(&span, ord("(")):
                span.end, sign, form = span.end - 1, -1, PARENTHESES
                n_prefixed = n_prefixed or read_prefix(&span, quantity.unit)
        sign = sign or read_sign(&span)
    quantity.unit[n_prefixed] = 0
    cdef int magnitude = read_magnitude(&span, decimal_mark, &quantity.value)
    if not magnitude or (span.at < span.end and not read_suffix(span, quantity.unit, n_prefixed)):
        return 0
    if sign < 0:
        quantity.value = 0.0 - quantity.value
    form |= WHOLE * (quantity.value == floor(quantity.value))
    return form | magnitude | PREFIXED * (n_prefixed > 0)
