"""Searches a set of cases for one attribute at a time.

Trees are often long chains of tests that each set a few cases aside. So, as in growth, the branch
that takes most of a set's cases inherits its histogram or its sorted list.
"""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t, uint8_t
from libc.stdlib cimport free
from libc.string cimport memset

from ..core.dataset cimport CONTINUOUS, Code, NativeColumn
from ..core.memory cimport Arena, allocate, allocate_zeros, borrow, empty_arena, rewind
from ..tree.cut_table cimport tabulate_cuts
from ..tree.node_buffers cimport (
    LIST_OVERHEAD,
    free_buffers,
    length_of,
    list_at,
    prepare_buffers,
    set_length,
)
from ..tree.packed_rows cimport Positions
from ..tree.problem cimport fraction_of
from ..tree.split_search cimport Share, find_candidates, make_test
from ..tree.verdicts cimport stats_of
from .case_sets cimport Division


cdef enum:
    FEWEST_FOR_A_TABLE = 3  # attributes
    FEWEST_FOR_A_LEGACY = 64  # cases
    FEW_CODES = 128  # a discrete attribute with so few is always counted
    COUNTED = -1  # as a legacy's length


cdef inline void count_codes(
    const Code* codes, Py_ssize_t stride, const Case* cases, Py_ssize_t count, Mass* bins
) noexcept nogil:
    cdef Py_ssize_t[8] cells
    cdef Py_ssize_t i, j
    for i in range(0, count - 7, 8):  # loads first, since a store might alias them
        for j in range(8):
            cells[j] = cases[i + j].label * stride + codes[cases[i + j].row]
        for j in range(8):
            bins[cells[j]] += cases[i + j].mass
    for i in range(count & ~7, count):
        bins[cases[i].label * stride + codes[cases[i].row]] += cases[i].mass


cdef void count_column(
    const NativeColumn* column, const Case* cases, Py_ssize_t count, Mass* bins
) noexcept nogil:
    if column.width == 1:
        count_codes(<const uint8_t*>column.codes, column.n_codes, cases, count, bins)
    elif column.width == 2:
        count_codes(<const uint16_t*>column.codes, column.n_codes, cases, count, bins)
    else:
        count_codes(<const uint32_t*>column.codes, column.n_codes, cases, count, bins)


@cython.final
cdef class LoneSearch:
    def __cinit__(self, CaseSets sets, Py_ssize_t n_rows):
        self.sets, self.problem = sets, sets.problem
        # The kernels are shown a problem of one attribute, whose bins are in order of code.
        cdef Positions* positions = &self.problem.positions
        memset(positions, 0, sizeof(Positions))
        positions.count, positions.attributes = 1, &self.only_attribute
        positions.first_bins, positions.origins = self.first_bins, self.first_bins
        self.legacies = <Legacy**>allocate_zeros(sets.problem.n_attributes * sizeof(Legacy*))
        self.n_attributes, self.problem.n_attributes = sets.problem.n_attributes, 1
        self.places = np.zeros(n_rows, np.uint32)
        self.worker.queue = &self.queue

    def __dealloc__(self):
        self.drop_all_legacies()
        free(self.legacies)
        free_buffers(&self.listing)
        empty_arena(&self.worker.scratch, 0)

    cdef int take_up(self, const CaseSet* cases, int n_attributes) except -1 nogil:
        """Get ready to search a set for so many attributes."""
        cdef Arena* scratch = &self.worker.scratch
        empty_arena(scratch, scratch.size)
        cdef int* classes = <int*>borrow(scratch, self.problem.n_classes * sizeof(int))
        self.stats = stats_of(&self.problem, &cases.leaf, cases.is_whole, NULL, classes)
        if cases.is_whole and n_attributes >= FEWEST_FOR_A_TABLE:
            tabulate_cuts(&self.stats, cases.count, scratch)
        self.cases, self.listed = cases, self.sets.cases_of(cases)
        self.departed, self.has_places, self.is_prepared = NULL, False, False
        free_buffers(&self.listing)
        self.listing.cases, self.listing.count = <Case*>self.listed, cases.count
        self.listing.is_whole = cases.is_whole
        self.listing.lists = <Entry*>borrow(scratch, (cases.count + LIST_OVERHEAD) * sizeof(Entry))
        return 0

    cdef const NativeColumn* turn_to(self, int attribute) noexcept nogil:
        self.problem.columns = &self.sets.problem.columns[attribute]
        self.first_bins[1] = self.problem.columns.n_codes
        return self.problem.columns

    cdef void drop_legacy(self, int attribute) noexcept nogil:
        cdef Legacy* legacy = self.legacies[attribute]
        self.legacies[attribute] = legacy.older
        self.n_legacies -= 1
        free(legacy)

    cdef void drop_all_legacies(self) noexcept nogil:
        cdef int attribute
        for attribute in range(self.n_attributes if self.n_legacies else 0):
            while self.legacies[attribute] != NULL:
                self.drop_legacy(attribute)

    cdef Legacy* find_legacy(self, int attribute) noexcept nogil:
        """NULL if there is none for the set in hand."""
        cdef const Division* source = self.cases.source
        cdef const CaseSet* parent = source.divided
        cdef Legacy* legacy = self.legacies[attribute]
        if parent == NULL or parent.count < FEWEST_FOR_A_LEGACY:
            return NULL
        while legacy != NULL and legacy.cases != parent and legacy.cases.count <= parent.count:
            self.drop_legacy(attribute)  # it was left by a subtree that is finished
            legacy = self.legacies[attribute]
        if source.is_thinned or 2 * self.cases.n_known <= source.count:
            return NULL
        return legacy if legacy != NULL and legacy.cases == parent else NULL

    cdef void* new_legacy(self, int attribute, size_t size, Py_ssize_t length) except NULL nogil:
        cdef Legacy* legacy = <Legacy*>allocate(sizeof(Legacy) + size)
        legacy[0] = Legacy(self.cases, length, self.legacies[attribute])
        self.legacies[attribute] = legacy
        self.n_legacies += 1
        return legacy + 1

    cdef const Case* departed_cases(self) except NULL nogil:
        """The negative cases that turn the parent's histogram into this set's."""
        cdef const CaseSet* cases = self.cases
        cdef const Division* source = cases.source
        cdef Py_ssize_t i, count = source.count - cases.n_known
        cdef Case case
        if self.departed == NULL:
            self.departed = <Case*>borrow(&self.sets.scratch, count * sizeof(Case))
            for i in range(count):
                self.departed[i] = case = source.cases[i + (i >= cases.start) * cases.n_known]
                self.departed[i].mass = -case.mass
                if i >= count - source.n_unknown:
                    self.departed[i].mass += fraction_of(&self.problem, case, cases.share)
        return self.departed

    cdef Mass* histogram(self, int attribute, Legacy* legacy) except NULL nogil:
        cdef const NativeColumn* column = self.problem.columns
        cdef const CaseSet* cases = self.cases
        cdef size_t size = column.n_codes * sizeof(Mass)
        cdef Mass* bins
        cdef int label
        if legacy != NULL and legacy.length == COUNTED:
            bins, legacy.cases = <Mass*>(legacy + 1), cases
            count_column(column, self.departed_cases(), cases.source.count - cases.n_known, bins)
            return bins
        if cases.count < FEWEST_FOR_A_LEGACY:
            bins = <Mass*>borrow(&self.worker.scratch, self.problem.n_classes * size)
        else:
            bins = <Mass*>self.new_legacy(attribute, self.problem.n_classes * size, COUNTED)
        for label in self.stats.classes[:self.stats.n_present]:
            memset(bins + <size_t>label * column.n_codes, 0, size)
        count_column(column, self.listed, cases.count, bins)
        return bins

    cdef void inherit_list(self, Legacy* legacy, Entry* entries) noexcept nogil:
        """The legacy becomes this set's. `entries` has one place to spare."""
        cdef uint32_t* places = &self.places[0]
        cdef const Case* listed = self.listed
        cdef Entry* by_row = <Entry*>(legacy + 1)
        cdef uint32_t i, place, kept = 0, count = self.cases.count
        cdef Entry entry
        for i in range(0 if self.has_places else count):
            places[listed[i].row] = i
        self.has_places = True
        for i in range(legacy.length):
            entry = by_row[i]
            place = min(places[entry.index], count - 1)
            by_row[kept], entries[kept] = entry, Entry(entry.key, place)
            kept += listed[place].row == entry.index
        legacy.cases, legacy.length = self.cases, kept
        set_length(entries, kept)

    cdef int bequeath_list(self, int attribute, const Entry* entries) except -1 nogil:
        cdef Py_ssize_t i, count = length_of(entries)
        cdef Entry* by_row = <Entry*>self.new_legacy(attribute, count * sizeof(Entry), count)
        for i in range(count):
            by_row[i] = Entry(entries[i].key, self.listed[entries[i].index].row)
        return 0

    cdef int search_list(
        self, int attribute, Legacy* legacy, SplitCandidate* candidate
    ) except -1 nogil:
        cdef NodeBuffers* buffers = &self.listing
        cdef Entry* entries = list_at(&self.problem, buffers, 0)
        if not self.is_prepared:
            prepare_buffers(&self.stats, buffers)
            self.is_prepared = True
        buffers.first_sorted = legacy == NULL or legacy.length == COUNTED
        if not buffers.first_sorted:
            self.inherit_list(legacy, entries)
        find_candidates(&self.stats, buffers, Share(0, 1, 1), &self.worker, candidate)
        if buffers.first_sorted and buffers.count >= FEWEST_FOR_A_LEGACY and not self.queue.stop[0]:
            self.bequeath_list(attribute, entries)
        return 0

    cdef int find_candidate(self, int attribute, SplitCandidate* candidate) except -1 nogil:
        """In the set taken up."""
        cdef Arena mark = self.worker.scratch
        cdef const NativeColumn* column = self.turn_to(attribute)
        cdef Legacy* legacy = self.find_legacy(attribute)
        cdef NodeBuffers buffers = self.listing
        cdef bint is_dense = <Py_ssize_t>column.n_codes * self.stats.n_present <= 2 * buffers.count
        candidate[0] = SplitCandidate(0, 0, 0, 0, 0)
        if column.scale == CONTINUOUS and not is_dense:
            self.search_list(attribute, legacy, candidate)
        else:
            if is_dense or column.n_codes <= FEW_CODES:
                buffers.bins, buffers.bin_stride = self.histogram(attribute, legacy), column.n_codes
                buffers.n_counted, buffers.has_counts = 1, True
            find_candidates(&self.stats, &buffers, Share(0, 1, 1), &self.worker, candidate)
        rewind(&self.worker.scratch, mark)
        return 0

    cdef int test_of(
        self, const CaseSet* cases, int attribute, SplitCandidate candidate, Test* test
    ) except -1 nogil:
        """The caller frees its routes, even after a failure."""
        self.stats.problem = &self.problem
        if self.turn_to(attribute).scale != CONTINUOUS and self.problem.policy.subsets:
            self.take_up(cases, 1)  # since the groups are found again
        make_test(&self.stats, &self.listing, 0, candidate, &self.worker, test)
        test.attribute = attribute
        return 0
