"""The covers turned round: for each case, the rules that cover it."""

cimport cython

import numpy as np

from libc.stdlib cimport free
from libc.string cimport memcpy, memset

from ..core.intrinsics cimport dispatched_void, prefetch
from ..core.memory cimport allocate_zeros
from .covers cimport Cover, CoverWord, words_before


cdef enum:
    WORDS_PER_COLUMN = 64 + 1 + 32  # of a page: its rows, its marks and its rules
    SEARCHES = 32


cdef inline void swap_corners(uint64_t* square, int size, uint64_t mask) noexcept nogil:
    cdef Py_ssize_t block, row
    cdef uint64_t* upper
    cdef uint64_t differences
    for block in range(32 // size):
        upper = square + 2 * size * block
        for row in range(size):
            differences = (upper[row] >> size ^ upper[row + size]) & mask
            upper[row] ^= differences << size
            upper[row + size] ^= differences


cdef dispatched_void transpose(uint64_t* words, Py_ssize_t width, uint64_t* spare) noexcept nogil:
    """From a word for each rule to a row for each case (Warren, Hacker's Delight, 7-3)."""
    cdef Py_ssize_t column, row
    cdef uint64_t* square
    memcpy(spare, words, 64 * width * sizeof(uint64_t))
    for column in range(width):
        square = spare + 64 * column
        swap_corners(square, 32, 0x00000000FFFFFFFFULL)
        swap_corners(square, 16, 0x0000FFFF0000FFFFULL)
        swap_corners(square, 8, 0x00FF00FF00FF00FFULL)
        swap_corners(square, 4, 0x0F0F0F0F0F0F0F0FULL)
        swap_corners(square, 2, 0x3333333333333333ULL)
        swap_corners(square, 1, 0x5555555555555555ULL)
        for row in range(64):
            words[row * width + column] = square[row]


@cython.final
cdef class CoverIndex:
    def __cinit__(self, pool, by_vote, Py_ssize_t n_words, n_classes):
        self.covers, self.rule_labels, self.rule_votes = pool.covers, pool.labels, pool.votes
        self.by_vote, self.ranks = by_vote, np.argsort(by_vote).astype(np.int32)
        self.n_classes = n_classes
        self.pages = <Page*>allocate_zeros(n_words * sizeof(Page))
        self.sections = <Section*>allocate_zeros(n_words * self.n_classes * sizeof(Section))
        self.owners = []

    def __dealloc__(self):
        free(self.pages)
        free(self.sections)

    cdef int fill(self, Py_ssize_t first, Py_ssize_t stop, const unsigned char* marked) except -1:
        cdef Py_ssize_t[:, ::1] spans = np.empty((self.covers.count, 2), np.intp)
        cdef Py_ssize_t i, rule, place, count, total = 0, n_classes = self.n_classes
        cdef Section* of_class
        cdef Section* section
        cdef Page* page
        cdef CoverWord word
        cdef Cover cover
        with nogil:
            for rule in range(self.covers.count):
                cover, of_class = self.covers.covers[rule], self.sections + self.rule_labels[rule]
                spans[rule, 0] = i = words_before(cover, first)
                while i < cover.count and cover.words[i].place < stop:
                    of_class[cover.words[i].place * n_classes].stop += 1
                    i += 1
                spans[rule, 1] = i
            for place in range(first, stop):
                count = 0
                for i in range(place * n_classes, (place + 1) * n_classes):
                    self.sections[i].start = count
                    count += self.sections[i].stop
                    self.sections[i].stop = self.sections[i].start
                self.pages[place].width = (count + 63) // 64
                total += self.pages[place].width
        cdef uint64_t[::1] room = np.empty(WORDS_PER_COLUMN * total, np.uint64)
        cdef uint64_t[::1] spare = np.empty(self.covers.count + 64, np.uint64)
        self.owners.append(room)
        with nogil:
            total = 0
            for place in range(first, stop):
                page = &self.pages[place]
                page.rows = &room[WORDS_PER_COLUMN * total]
                page.marks = page.rows + 64 * page.width
                page.rules = <int32_t*>(page.marks + page.width)
                memset(page.marks, 0, page.width * sizeof(uint64_t))
                total += page.width
            for i in range(self.covers.count):
                rule = self.by_vote[i]
                cover, of_class = self.covers.covers[rule], self.sections + self.rule_labels[rule]
                for word in cover.words[spans[rule, 0]:spans[rule, 1]]:
                    page, section = &self.pages[word.place], &of_class[word.place * n_classes]
                    count = section.stop
                    section.stop, section.reach = count + 1, section.reach | word.bits
                    section.top_vote = max(section.top_vote, self.rule_votes[rule])
                    page.rows[count], page.rules[count] = word.bits, rule
                    if marked[rule]:
                        page.marks[count >> 6] |= 1ULL << (count & 63)
            for place in range(first, stop):
                page, count = &self.pages[place], self.sections[(place + 1) * n_classes - 1].stop
                memset(page.rows + count, 0, (64 * page.width - count) * sizeof(uint64_t))
                transpose(page.rows, page.width, &spare[0])
        return 0

    cdef void mark(self, Py_ssize_t rule) noexcept nogil:
        """Several pages are searched in step, so that their misses of the cache overlap."""
        cdef Cover cover = self.covers.covers[rule]
        cdef const Section* of_class = self.sections + self.rule_labels[rule]
        cdef const int32_t* found[SEARCHES]
        cdef int32_t sizes[SEARCHES]
        cdef int32_t half, left, rank = self.ranks[rule]
        cdef Py_ssize_t i, count, place
        cdef Section section
        while cover.count:
            count, left = min(<Py_ssize_t>SEARCHES, cover.count), 1
            for i in range(count):
                place = cover.words[i].place
                section = of_class[place * self.n_classes]
                found[i] = self.pages[place].rules + section.start
                sizes[i] = section.stop - section.start
            while left:
                left = 0
                for i in range(count):
                    half = sizes[i] // 2
                    found[i] += half & -<int32_t>(self.ranks[found[i][half]] <= rank)
                    sizes[i] -= half
                    left |= half
                    prefetch(found[i] + sizes[i] // 2)
            for i in range(count):
                place = found[i] - self.pages[cover.words[i].place].rules
                self.pages[cover.words[i].place].marks[place >> 6] |= 1ULL << (place & 63)
            cover = Cover(cover.words + count, cover.count - count)
