"""Remembers how tests divide one set of training cases, for all the trees that are built on it.

A set of cases is known by the tests that lead to it. Its class masses are kept, and they are all
that a tree needs where another has been before. The cases themselves are stored only while there
is room, and are divided again from the nearest set that still has them.
"""

cimport cython
from libc.stdint cimport int32_t
from libc.stdlib cimport free
from libc.string cimport memcmp, memcpy, memset

from ..core.memory cimport allocate, borrow, empty_arena
from ..tree.error_estimates cimport estimate_leaf
from ..tree.nodes cimport (
    EVERY_BRANCH,
    NO_BRANCH,
    ClassMasses,
    Summary,
    classes_of,
    of_every_class,
    refer_to,
    summarise,
)
from ..tree.partition cimport (
    Partition,
    add_to_branch,
    complete_masses,
    copy_fractions,
    deal,
    divide,
    drop_tiny,
    share_out,
    weigh_branches,
)
from ..tree.problem cimport mass_reaching
from ..tree.verdicts cimport is_pooled


cdef enum:
    CHUNK = 1 << 16  # bytes; few enough for the heap to reuse them without mapping them again


cdef inline void unlink(Division* division) noexcept nogil:
    division.older.newer, division.newer.older = division.newer, division.older


cdef inline void link_as_newest(Division* division, Division* ring) noexcept nogil:
    division.older, division.newer = ring.older, ring
    ring.older.newer = division
    ring.older = division


cdef inline bint is_same(const Problem* problem, const Test* a, const Test* b) noexcept nogil:
    if a.attribute != b.attribute or a.cut != b.cut or a.n_branches != b.n_branches:
        return False
    cdef size_t size = problem.columns[a.attribute].n_codes * sizeof(int32_t)
    return a.routes == b.routes or memcmp(a.routes, b.routes, size) == 0


cdef int group(
    const Case* cases, Py_ssize_t count, const Partition* partition, Case* target, Arena* scratch
) except -1 nogil:
    """By branch, then the unknown cases, and then any that take no branch."""
    cdef Case** places = <Case**>borrow(scratch, (partition.n_branches + 2) * sizeof(Case*)) + 2
    cdef Py_ssize_t i
    for i in range(partition.n_branches):
        places[i] = target
        target += partition.counts[i]
    places[EVERY_BRANCH], places[NO_BRANCH] = target, target + partition.counts[EVERY_BRANCH]
    deal(partition, cases, count, places)
    return 0


cdef int make_parts(CaseSets sets, Division* division, Partition* partition) except -1 nogil:
    cdef const Problem* problem = &sets.problem
    cdef Py_ssize_t n_classes = problem.n_classes, n_branches = partition.n_branches
    cdef const Case* unknown = division.cases + division.count - division.n_unknown
    cdef size_t size = n_classes * sizeof(Mass)
    cdef Mass* pool = <Mass*>memset(borrow(&sets.scratch, size), 0, size)
    cdef float* as_grown = <float*>borrow(&sets.scratch, n_branches * sizeof(float))
    cdef float pool_weight = 0
    cdef uint32_t start = 0
    cdef Py_ssize_t branch, label
    cdef CaseSet* part
    cdef ClassMasses classes
    weigh_branches(problem, partition, False)
    memcpy(as_grown, partition.weights, n_branches * sizeof(float))
    if problem.policy.cost_weighted:
        weigh_branches(problem, partition, True)
    for branch in range(n_branches):
        part = NULL if division.base == NULL else division.base.parts[branch]
        if partition.counts[branch] or (part != NULL and division.n_unknown):
            classes = complete_masses(problem, partition, branch, unknown)
            part = sets.new_set(division, classes.masses)
            part.start, part.n_known = start, partition.counts[branch]
            part.count, part.share = part.n_known + division.n_unknown, partition.shares[branch]
            part.is_whole = division.divided.is_whole and division.n_unknown == 0
            part.grown = not as_grown[branch] < problem.policy.least_branch
            part.reached = not partition.weights[branch] < problem.policy.least_branch
            part.pooled = part.reached and is_pooled(problem, partition.weights[branch])
            start += part.n_known
        division.parts[branch] = part
        if part != NULL and part.pooled:
            pool_weight += partition.weights[branch]
            for label in range(n_classes):
                pool[label] += part.leaf.masses[label]
    cdef Summary pooled
    if pool_weight > 0:
        pooled = summarise(problem, of_every_class(problem, pool))
        pooled.weight = pool_weight
        division.pool_estimate = estimate_leaf(problem, pooled)
    return 0


@cython.final
cdef class CaseSets:
    def __cinit__(self):
        self.whole.older = self.whole.newer = &self.whole

    def __dealloc__(self):
        self.drop_cases(0)
        free(self.whole.cases)
        empty_arena(&self.kept, 0)
        empty_arena(&self.passing, 0)
        empty_arena(&self.scratch, 0)

    cdef void* keep(self, size_t size) except NULL nogil:
        """Zeros, which last until all is forgotten."""
        cdef Arena* kept = &self.kept
        cdef char* chunk
        if self.is_passing:
            return memset(borrow(&self.passing, size), 0, size)
        size = (size + 7) & ~<size_t>7
        if kept.used + size > kept.size:
            chunk = <char*>allocate(CHUNK + size)
            (<char**>chunk)[0] = kept.block
            kept[0] = Arena(chunk, sizeof(char*), CHUNK + size)
            self.kept_bytes += kept.size
        kept.used += size
        return memset(kept.block + kept.used - size, 0, size)

    cdef CaseSet* new_set(self, Division* source, const Mass* masses) except NULL nogil:
        cdef size_t size = self.problem.n_classes * sizeof(Mass)
        cdef CaseSet* cases = <CaseSet*>self.keep(sizeof(CaseSet) + size)
        cases.source, cases.leaf.errors = source, -1
        masses = <Mass*>memcpy(cases + 1, masses, size)
        refer_to(&self.problem, &cases.leaf, of_every_class(&self.problem, masses))
        return cases

    cdef int start(
        self, const Problem* problem, Case* cases, Py_ssize_t count, const Mass* masses
    ) except -1 nogil:
        """Take over the training cases."""
        self.problem, self.whole.cases, self.whole.count = problem[0], cases, count
        self.problem.positions.n_rows = 0  # none is packed, so codes are read from the columns
        return self.forget(masses)

    cdef int forget(self, const Mass* masses) except -1 nogil:
        """Every set but a new root, which has these masses."""
        cdef Mass one = mass_reaching(&self.problem, 1)
        cdef Case case
        self.drop_cases(0)
        empty_arena(&self.kept, 0)
        self.kept_bytes = 0
        self.root = self.new_set(&self.whole, masses)
        self.root.count = self.root.n_known = self.whole.count
        self.root.is_whole = True
        for case in self.whole.cases[:self.whole.count]:
            self.root.is_whole &= case.mass == one
        return 0

    cdef void drop_cases(self, Py_ssize_t most) noexcept nogil:
        """Those that have gone longest unused, until no more than so many are stored."""
        cdef Division* oldest
        while self.n_stored >= most and self.whole.newer != &self.whole:
            oldest = self.whole.newer
            unlink(oldest)
            free(oldest.cases)
            oldest.cases = NULL
            self.n_stored -= oldest.count

    cdef Case* write_out(self, const CaseSet* cases, Case* target) noexcept nogil:
        """Copy a set's share of its source's cases, and return where they end."""
        cdef const Division* source = cases.source
        cdef Py_ssize_t stop = cases.start + cases.n_known
        if cases.is_rest:
            memcpy(target, source.cases, cases.start * sizeof(Case))
            memcpy(target + cases.start, source.cases + stop, (source.count - stop) * sizeof(Case))
            return target + source.count - cases.n_known
        memcpy(target, source.cases + cases.start, cases.n_known * sizeof(Case))
        copy_fractions(
            &self.problem,
            source.cases + source.count - source.n_unknown,
            source.n_unknown,
            cases.share,
            target + cases.n_known,
        )
        return target + cases.n_known + source.n_unknown

    cdef const Case* stored_cases(self, const CaseSet* cases) except NULL nogil:
        """Of a set whose sources have theirs."""
        if not (cases.is_rest or cases.source.n_unknown or cases.joined != NULL):
            return cases.source.cases + cases.start
        cdef Case* copies = <Case*>borrow(&self.scratch, cases.count * sizeof(Case))
        cdef Case* end = self.write_out(cases, copies)
        if cases.joined != NULL:
            self.write_out(cases.joined, end)
        return copies

    cdef Division* unstored_source(self, const CaseSet* cases) noexcept nogil:
        """NULL if there is none. The others count as used."""
        while cases != NULL:
            if cases.source.cases == NULL:
                return cases.source
            if cases.source.newer != NULL and cases.source != &self.whole:
                unlink(cases.source)
                link_as_newest(cases.source, &self.whole)
            cases = cases.joined
        return NULL

    cdef const Case* cases_of(self, const CaseSet* cases) except NULL nogil:
        """They last until other cases are asked for."""
        cdef Division* division
        cdef Division* above
        while True:
            empty_arena(&self.scratch, self.scratch.size)
            division, above = NULL, self.unstored_source(cases)
            while above != NULL:
                division, above = above, self.unstored_source(above.divided)
            if division == NULL:
                return self.stored_cases(cases)
            self.split(division, self.stored_cases(division.divided), False)

    cdef int split(self, Division* division, const Case* cases, bint is_new) except -1 nogil:
        """Store the cases by branch. For a new division, also make the sets."""
        cdef const Problem* problem = &self.problem
        cdef Py_ssize_t branch, count = division.divided.count
        cdef const CaseSet* counted
        cdef Partition partition
        cdef ClassMasses classes = of_every_class(problem, NULL)
        divide(problem, &division.test, cases, count, classes, &self.scratch, &partition)
        for branch in range(partition.n_branches if is_new and division.base != NULL else 0):
            counted = division.base.parts[branch]
            if counted != NULL:
                add_to_branch(&partition, branch, classes_of(&counted.leaf))
        if is_new:
            share_out(problem, &partition, division.divided.leaf.weight)
        division.count = count - partition.counts[EVERY_BRANCH]
        if division.is_thinned:
            drop_tiny(problem, cases, count, &partition)
        division.n_unknown = partition.counts[EVERY_BRANCH]
        division.count += division.n_unknown
        if is_new and self.is_passing:
            division.cases = <Case*>borrow(&self.passing, count * sizeof(Case))
        else:
            division.cases = <Case*>allocate(count * sizeof(Case))
            link_as_newest(division, &self.whole)
            self.n_stored += division.count
        group(cases, count, &partition, division.cases, &self.scratch)
        if is_new:
            make_parts(self, division, &partition)
        self.drop_cases(self.most_stored)
        return 0

    cdef Division* division_of(
        self, CaseSet* cases, const Test* test, Division* base, bint thin
    ) except NULL nogil:
        """`base` is for an extra set, and `thin` drops tiny fractions. The test's routes must
        last as long as the sets."""
        cdef Division** link = &cases.divisions
        cdef Division* division = link[0]
        while division != NULL:
            if division.base == base and division.is_thinned == thin:
                if is_same(&self.problem, &division.test, test):
                    link[0] = division.next
                    break
            link, division = &division.next, division.next
        if division == NULL:
            division = <Division*>self.keep(sizeof(Division) + test.n_branches * sizeof(CaseSet*))
            division.test, division.parts = test[0], <CaseSet**>(division + 1)
            division.divided, division.base, division.is_thinned = cases, base, thin
            self.split(division, self.cases_of(cases), True)
        division.next, cases.divisions = cases.divisions, division
        return division

    cdef CaseSet* passing_copy(self, const CaseSet* cases) except NULL nogil:
        """It, and all that is made until `is_passing` is cleared, last until the next copy."""
        empty_arena(&self.passing, self.passing.size)
        self.is_passing = True
        cdef CaseSet* copy = <CaseSet*>borrow(&self.passing, sizeof(CaseSet))
        copy[0] = cases[0]
        copy.divisions, copy.derived = NULL, NULL
        return copy

    cdef CaseSet* rest_of(self, CaseSet* part) except NULL nogil:
        """The extra cases that a branch would gain by taking the place of its test, which must
        have met no unknown value."""
        cdef const CaseSet* whole = part.source.divided
        if part.derived == NULL:
            part.derived = self.new_set(part.source, whole.leaf.masses)
            part.derived.start, part.derived.n_known = part.start, part.n_known
            part.derived.count, part.derived.is_rest = whole.count - part.count, True
        return part.derived

    cdef CaseSet* join(self, CaseSet* extra, CaseSet* base) except NULL nogil:
        """The set that lists all the cases which an extra one counts."""
        cdef CaseSet* both = extra.derived
        if both == NULL:
            extra.derived = both = self.new_set(extra.source, extra.leaf.masses)
            both.start, both.n_known, both.share = extra.start, extra.n_known, extra.share
            both.count, both.is_rest, both.joined = extra.count + base.count, extra.is_rest, base
        return both
