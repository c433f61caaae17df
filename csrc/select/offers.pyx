"""Finds the test that growth makes on a set of cases, given a subset of the attributes.

An attribute's best test does not depend on which others compete, so a set is searched for each
attribute once. The choice among them does, through the floor on gain, and is made every time.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memcpy, memmove

from ..core.dataset cimport CONTINUOUS, NativeColumn, code_at
from ..core.memory cimport allocate, allocate_zeros
from ..tree.nodes cimport Test
from ..tree.problem cimport NodeStats, Problem
from ..tree.split_choice cimport choose_attribute
from .case_sets cimport Offer


# A large set that subset after subset comes back to is searched for all their attributes at once,
# since its cases may not stay stored.
cdef enum:
    LARGE_SET = 1000
    MOST_SEARCHES = 2


cdef inline int place_of(const CaseSet* cases, int attribute, int low) noexcept nogil:
    """Where its offer is, or belongs, from `low` on."""
    cdef int middle, high = cases.n_offers
    if low == high or cases.offers[low].attribute >= attribute:
        return low
    while low < high:
        middle = (low + high) // 2
        if cases.offers[middle].attribute < attribute:
            low = middle + 1
        else:
            high = middle
    return low


@cython.final
cdef class Offers:
    def __cinit__(self, LoneSearch search, const uint32_t[::1] rows):
        cdef int count = search.n_attributes
        self.sets, self.search, self.rows = search.sets, search, rows
        self.candidates = <SplitCandidate*>allocate(count * sizeof(SplitCandidate))
        self.missing = <int*>allocate(count * sizeof(int))
        self.is_present = <uint8_t**>allocate_zeros(count * sizeof(uint8_t*))
        self.n_attributes = count

    def __dealloc__(self):
        cdef int attribute
        for attribute in range(self.n_attributes):
            free(self.is_present[attribute])
        free(self.is_present)
        free(self.missing)
        free(self.candidates)

    cdef void start_batch(self, const int* wanted, int count, const uint8_t* stop) noexcept nogil:
        self.batch, self.wanted, self.n_wanted = self.batch + 1, wanted, count
        self.stop = self.search.queue.stop = <uint8_t*>stop

    cdef int look_up(self, const CaseSet* cases, const int* subset, int size) noexcept nogil:
        """List the candidates that are known, and count the attributes that are missing."""
        cdef int i, place = 0, count = 0
        for i in range(size):
            place = place_of(cases, subset[i], place)
            if place < cases.n_offers and cases.offers[place].attribute == subset[i]:
                self.candidates[i] = cases.offers[place].candidate
                place += 1
            else:
                self.missing[count] = subset[i]
                count += 1
        return count

    cdef int add_missing(self, CaseSet* cases, int count) except -1 nogil:
        cdef Offer* offers = cases.offers
        cdef SplitCandidate candidate
        cdef int attribute, place = 0
        if cases.n_offers + count > cases.offers_room:
            cases.offers_room = 3 * cases.n_offers // 2 + count
            cases.offers = <Offer*>self.sets.keep(cases.offers_room * sizeof(Offer))
            if offers != NULL:
                memcpy(cases.offers, offers, cases.n_offers * sizeof(Offer))
        self.search.take_up(cases, count)
        for attribute in self.missing[:count]:
            if self.stop[0]:
                break
            self.search.find_candidate(attribute, &candidate)
            place = place_of(cases, attribute, place)
            offers = cases.offers + place
            if place < cases.n_offers:
                memmove(offers + 1, offers, (cases.n_offers - place) * sizeof(Offer))
            offers[0] = Offer(attribute, candidate)
            cases.n_offers += 1
            place += 1
        return 0

    cdef int gather(self, CaseSet* cases, const int* subset, int size) except -1 nogil:
        """List the candidates of some attributes, which are in ascending order."""
        cdef int count = self.look_up(cases, subset, size)
        if count == 0:
            return 0
        cases.n_searches = cases.n_searches + 1 if cases.batch == self.batch else 1
        cases.batch = self.batch
        if cases.n_searches > MOST_SEARCHES and cases.count >= LARGE_SET:
            count = self.look_up(cases, self.wanted, self.n_wanted)
        self.add_missing(cases, count)
        self.look_up(cases, subset, size)
        return 0

    cdef uint32_t lowered(self, int attribute, uint32_t cut) except 0 nogil:
        """To a value of the training cases, as in a finished tree. It divides them the same."""
        cdef const NativeColumn* column = &self.sets.problem.columns[attribute]
        cdef Py_ssize_t i
        if self.is_present[attribute] == NULL:
            self.is_present[attribute] = <uint8_t*>allocate_zeros(column.n_codes)
            for i in range(self.rows.shape[0]):
                self.is_present[attribute][code_at(column, self.rows[i])] = True
        while not self.is_present[attribute][cut]:
            cut -= 1
        return cut

    cdef Division* follow(
        self, CaseSet* cases, int attribute, SplitCandidate candidate
    ) except NULL nogil:
        cdef Division* division = cases.divisions
        while division != NULL:
            if division.is_best and division.test.attribute == attribute:
                return division
            division = division.next
        cdef const NativeColumn* column = &self.sets.problem.columns[attribute]
        cdef Test test = Test(NULL, 0, 0, 0)
        cdef size_t size = column.n_codes * sizeof(int32_t)
        cdef int32_t* routes = NULL
        try:
            self.search.test_of(cases, attribute, candidate, &test)
            if test.routes != NULL:
                routes = <int32_t*>memcpy(self.sets.keep(size), test.routes, size)
        finally:
            free(test.routes)
        if self.stop[0]:  # the test may be unfinished
            return &self.sets.whole
        test.routes = routes
        if column.scale == CONTINUOUS and test.cut > candidate.below:
            test.cut = self.lowered(attribute, test.cut)
        division = self.sets.division_of(cases, &test, NULL, False)
        division.is_best = True
        return division

    cdef int best_division(
        self, CaseSet* cases, const int* subset, int size, Division** best
    ) except -1 nogil:
        """It is NULL if no test is good enough, or on a stop."""
        self.gather(cases, subset, size)
        cdef Problem problem = self.sets.problem
        cdef NodeStats stats
        problem.n_attributes, stats.problem, stats.weight = size, &problem, cases.leaf.weight
        cdef int leader = -1 if self.stop[0] else choose_attribute(&stats, self.candidates)
        if leader >= 0:
            best[0] = self.follow(cases, subset[leader], self.candidates[leader])
        if leader < 0 or self.stop[0]:
            best[0] = NULL
        return 0
