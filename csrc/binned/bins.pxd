"""Binned columns, and tests on them. A test is the set of bins that take its first branch.

Bins are numbered as codes are: unknown, N/A, and then the values.
"""

from libc.stdint cimport int32_t, uint64_t, uint8_t


cdef enum:
    MOST_BINS = 256

cdef struct BinSet:
    uint64_t words[4]

cdef struct Split:
    float gain
    int32_t column  # negative if there is no split
    BinSet left

# Mirrored by TEST in models/binned_trees.py. A node's two children are adjacent.
cdef packed struct Test:
    int32_t column
    int32_t bin_set
    int32_t first_child  # 0 at a leaf


cdef inline int has_bin(const BinSet* bins, uint8_t number) noexcept nogil:
    return (bins.words[number >> 6] >> (number & 63)) & 1


cdef inline void put_bin(BinSet* bins, uint8_t number, bint is_in) noexcept nogil:
    cdef uint64_t bit = <uint64_t>1 << (number & 63)
    bins.words[number >> 6] = (bins.words[number >> 6] & ~bit) | (bit if is_in else 0)


cdef inline BinSet bins_below(int limit) noexcept nogil:
    cdef BinSet bins
    cdef int word, count
    for word in range(4):
        count = max(limit - 64 * word, 0)
        bins.words[word] = ~<uint64_t>0 if count >= 64 else (<uint64_t>1 << count) - 1
    return bins
