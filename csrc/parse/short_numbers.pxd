"""Reads four numbers at once, each of up to eight bytes after a space and a sign, or else "?".

There is no branch and no comparison, only arithmetic on the bytes of a word.
"""

from libc.stdint cimport uint64_t, uint8_t

from ..core.intrinsics cimport Lanes
from .parsed_block cimport UNKNOWN_CELL


cdef inline Lanes is_zero(Lanes words) noexcept nogil:
    return ((words | (0 - words)) >> 63) ^ 1


cdef inline Lanes starts_with(Lanes words, uint8_t byte) noexcept nogil:
    return (((words & 0xFF) ^ <uint64_t>byte) - 1) >> 63


cdef inline Lanes whole_number(Lanes digits) noexcept nogil:
    """From a digit in each byte, the first of them lowest."""
    digits = (digits * 10 + (digits >> 8)) & 0x00FF00FF00FF00FFULL
    digits = (digits * 100 + (digits >> 16)) & 0x0000FFFF0000FFFFULL
    return (digits * 10000 + (digits >> 32)) & 0xFFFFFFFFULL


cdef inline Lanes sum_of_bytes(Lanes words) noexcept nogil:
    words += words >> 32
    words += words >> 16
    return (words + (words >> 8)) & 0xFF


cdef inline Lanes short_numbers(
    Lanes heads, Lanes tails, Lanes lengths, uint8_t mark, Lanes* faults
) noexcept nogil:
    """Cells, from each field's bytes 0 to 7 and 2 to 9. `faults` are zero where they are right."""
    cdef Lanes spaced = starts_with(heads, ord(" "))
    cdef Lanes negative = starts_with(heads >> (spaced << 3), ord("-"))
    cdef Lanes skipped = spaced + negative
    cdef Lanes word = (heads >> (skipped << 3)) | (tails << (16 - (skipped << 3)))
    lengths -= skipped
    word = (word ^ 0x3030303030303030ULL) << ((0 - (lengths << 3)) & 63)
    cdef Lanes unknown = is_zero((word ^ (0x0FULL << 56)) | (lengths ^ 1) | negative)

    # A one in each byte that is not a digit. The mark may be the only one, and not the last.
    cdef Lanes point = (((word + 0x7676767676767676ULL) | word) & 0x8080808080808080ULL) >> 7
    cdef Lanes at_point = (point << 8) - point, has_point = (0 - point) >> 63
    cdef uint64_t marks = 0x0101010101010101ULL * (mark ^ ord("0"))
    faults[0] = (unknown - 1) & (
        ((lengths - 1) >> 3)
        | (point & (point - 1))
        | (point >> 56)
        | ((word ^ marks) & at_point)
    )
    cdef Lanes before = point - has_point, after = ~(before | at_point)
    cdef Lanes digits = whole_number(((word & before) << 8) | (word & after))
    cdef Lanes decimals = sum_of_bytes(after & (0 - has_point) & 0x0101010101010101ULL)
    cdef Lanes cells = (((digits ^ (0 - negative)) + negative) << 4) + decimals
    return (cells & (unknown - 1)) | (<uint64_t>UNKNOWN_CELL & (0 - unknown))
