"""Takes cases down trees of binary tests."""

from libc.stdint cimport int32_t, uint8_t
from libc.string cimport memset

from ..core.intrinsics cimport Quad, make_quad
from .bins cimport Test, has_bin
from .tree_list cimport Trees


cdef extern from "byte_shuffles.h" nogil:
    bint has_byte_shuffles()
    void move_by_set(
        uint8_t* places, const uint8_t* bytes, int count, const void* bins, int origin, int child
    )

cdef enum:
    BLOCK = 512  # cases that go down a tree together


cdef inline int32_t child_of(const Trees* trees, Test test, uint8_t number) noexcept nogil:
    return test.first_child + 1 - has_bin(trees.bin_sets + test.bin_set, number)


cdef inline int sweep(
    const Trees* trees, int32_t root, const uint8_t* bins, Py_ssize_t stride, int count,
    int32_t* nodes,
) noexcept nogil:
    """Puts every test of a small tree to 32 cases at a time. Returns how many cases it did."""
    cdef uint8_t[BLOCK] places
    cdef int case, place = 0, size = 1
    cdef const uint8_t* column
    cdef Test test
    count -= count % 32
    memset(places, 0, count)
    while place < size:
        test = trees.tests[root + place]
        if test.first_child:
            column = bins + test.column * stride
            move_by_set(places, column, count, trees.bin_sets + test.bin_set, place, size)
            size += 2
        place += 1
    for case in range(count):
        nodes[case] = root + places[case]
    return count


cdef inline void find_leaves(
    Trees trees, int32_t root, int32_t size, const uint8_t* bins, Py_ssize_t stride, int count,
    int32_t* nodes,
) noexcept nogil:
    """Those not swept go a level at a time, so that their loads overlap and nothing is guessed."""
    cdef int32_t[BLOCK] going
    cdef int32_t case, node, place, n_swept = 0, n_going = 0
    cdef Test test
    if size < 256 and count >= 32 and has_byte_shuffles():
        n_swept = sweep(&trees, root, bins, stride, count, nodes)
    for case in range(n_swept, count):
        going[n_going], nodes[case] = case, root
        n_going += size > 1
    while n_going:
        count, n_going = n_going, 0
        for place in range(count):
            case = going[place]
            test = trees.tests[nodes[case]]
            nodes[case] = node = child_of(&trees, test, bins[test.column * stride + case])
            going[n_going] = case
            n_going += trees.tests[node].first_child != 0


cdef inline void add_leaf(
    const Trees* trees, int32_t leaf, float factor, float* totals, int n_classes
) noexcept nogil:
    cdef int32_t entry, start = trees.starts[leaf], stop = trees.starts[leaf + 1]
    cdef Quad factors = make_quad(factor, factor, factor, factor)
    if n_classes == 2:  # a leaf then has one score, for the second class
        totals[1] += factor * trees.scores[start]
    elif stop - start == n_classes:
        for entry in range(n_classes // 4):
            (<Quad*>totals)[entry] += factors * (<const Quad*>(trees.scores + start))[entry]
        for entry in range(n_classes // 4 * 4, n_classes):
            totals[entry] += factor * trees.scores[start + entry]
    else:
        for entry in range(start, stop):
            totals[trees.labels[entry]] += factor * trees.scores[entry]


cdef inline void add_tree(
    Trees trees, int32_t root, int32_t size, const uint8_t* bins, Py_ssize_t stride, int count,
    float* totals, int n_classes,
) noexcept nogil:
    """For a block of cases."""
    cdef int32_t[BLOCK] leaves
    cdef Py_ssize_t case
    find_leaves(trees, root, size, bins, stride, count, leaves)
    if n_classes == 2:
        for case in range(count):
            add_leaf(&trees, leaves[case], 1, totals + 2 * case, 2)
    else:
        for case in range(count):
            add_leaf(&trees, leaves[case], 1, totals + case * n_classes, n_classes)
