"""Finds the cases that satisfy some of the conditions on a path.

The paths through a node share its conditions, and so ask for many of the same intersections.
Each is kept until the search leaves the node of its deepest condition, and a longer one starts
from the longest that is kept.
"""

cimport cython
from libc.string cimport memcpy, memset

from ..core.intrinsics cimport dispatched_void
from ..core.lane_counts cimport has_avx2, has_bits
from ..core.memory cimport borrow, empty_arena


cdef enum:
    KNOWN_SETS = 1 << 13
    FEW_BLOCKS = 6  # a set so small is quicker to find again than to keep
    BLOCK_BYTES = 8 * LANES + 4
    WHOLE_SETS_KEPT = 128


cdef dispatched_void intersect(
    CaseSet cases, const Lanes* satisfied, CaseSet* result
) noexcept nogil:
    cdef Lanes* blocks = result.blocks
    cdef int32_t* places = result.places
    cdef Py_ssize_t i, count = 0
    cdef int32_t place
    cdef Lanes both
    cdef bint avx2 = has_avx2()
    for i in range(cases.count):
        place = cases.places[i]
        both = cases.blocks[i] & satisfied[place]
        blocks[count], places[count] = both, place
        count += has_bits(&both, avx2)
    result.count = count


cdef dispatched_void subtract(
    Overlap found, const Lanes* some, const Lanes* others, CaseSet* result
) noexcept nogil:
    cdef CaseSet cases = found.cases
    cdef Lanes* blocks = result.blocks
    cdef int32_t* places = result.places
    cdef Py_ssize_t i, count = 0
    cdef int32_t place
    cdef Lanes rest
    cdef bint avx2 = has_avx2()
    for i in range(cases.count):
        place = cases.places[i]
        rest = cases.blocks[i] & found.mask[place] & ~(some[place] | others[place])
        blocks[count], places[count] = rest, place
        count += has_bits(&rest, avx2)
    result.count = count


cdef dispatched_void intersect_many(
    CaseSet cases, const Level* path, const int* levels, int n_levels, CaseSet* result
) noexcept nogil:
    cdef Py_ssize_t i, count = 0
    cdef int32_t place
    cdef Lanes common
    cdef bint avx2 = has_avx2()
    cdef int level
    for i in range(cases.count):
        place, common = cases.places[i], cases.blocks[i]
        for level in levels[:n_levels]:
            common &= path[level].satisfied[place]
        result.blocks[count], result.places[count] = common, place
        count += has_bits(&common, avx2)
    result.count = count


cdef inline int make_room(Arena* arena, Py_ssize_t count, CaseSet* cases) except -1 nogil:
    """The blocks go last, so that those left over can be given back."""
    cases.places = <int32_t*>borrow(arena, count * BLOCK_BYTES + sizeof(Lanes))
    cdef size_t end = <size_t>(cases.places + count)
    cases.blocks, cases.count = <Lanes*>(end + -end % sizeof(Lanes)), count
    return 0


@cython.final
cdef class Intersections:
    def __cinit__(self, const uint64_t[::1] everyone, int n_levels):
        cdef Py_ssize_t place, n_blocks = everyone.shape[0] // LANES
        self.levels = <Level*>borrow(&self.arena, n_levels * sizeof(Level))
        memset(self.levels, 0, n_levels * sizeof(Level))
        self.n_levels = n_levels
        self.known = <KnownSet*>borrow(&self.arena, KNOWN_SETS * sizeof(KnownSet))
        memset(self.known, 0, KNOWN_SETS * sizeof(KnownSet))
        make_room(&self.arena, n_blocks, &self.spare)
        make_room(&self.arena, n_blocks, &self.everyone)
        memcpy(self.everyone.blocks, &everyone[0], n_blocks * sizeof(Lanes))
        for place in range(n_blocks):
            self.everyone.places[place] = place
        self.most_bytes = WHOLE_SETS_KEPT * max(n_blocks, 256) * BLOCK_BYTES

    def __dealloc__(self):
        cdef int level
        for level in range(self.n_levels):
            empty_arena(&self.levels[level].arena, 0)
        empty_arena(&self.arena, 0)

    cdef void enter(self, int level, uint64_t key, const uint64_t* satisfied) noexcept nogil:
        self.forget(level, self.most_bytes)
        self.levels[level].key, self.levels[level].satisfied = key, <const Lanes*>satisfied

    cdef void forget(self, int level, size_t keep) noexcept nogil:
        cdef Level* at = &self.levels[level]
        empty_arena(&at.arena, keep)
        self.n_bytes -= at.n_bytes
        at.n_bytes = 0
        at.stamp += 1

    cdef int narrow(self, int level, uint64_t key, CaseSet* cases) except -1 nogil:
        """Apply a level's condition, and keep the result."""
        cdef Level* at = &self.levels[level]
        cdef CaseSet wider = cases[0]
        make_room(&at.arena, wider.count, cases)
        intersect(wider, at.satisfied, cases)
        at.arena.used -= (wider.count - cases.count) * sizeof(Lanes)
        at.n_bytes += cases.count * BLOCK_BYTES
        self.n_bytes += cases.count * BLOCK_BYTES
        self.known[key % KNOWN_SETS] = KnownSet(key, at.stamp, level, cases[0])
        return 0

    cdef int find(self, const int* levels, int count, int own, Overlap* found) except -1 nogil:
        cdef CaseSet* cases = &found.cases
        cdef const Level* path = self.levels
        cdef const KnownSet* known
        cdef uint64_t key = 0
        cdef int level, done = count
        if self.n_bytes > self.most_bytes:
            for level in range(self.n_levels):
                self.forget(level, self.most_bytes // self.n_levels)
        for level in levels[:count]:
            key += path[level].key
        cases[0] = self.everyone
        while done:
            known = &self.known[key % KNOWN_SETS]
            if known.key == key and known.stamp == path[known.level].stamp:
                cases[0] = known.cases
                break
            done -= 1
            key -= path[levels[done]].key
        while done < count and levels[done] != own and cases.count > FEW_BLOCKS:
            key += path[levels[done]].key
            self.narrow(levels[done], key, cases)
            done += 1
        found.mask = self.everyone.blocks
        if done < count:
            found.mask = path[levels[count - 1]].satisfied
        if done < count - 1:
            intersect_many(cases[0], path, levels + done, count - 1 - done, &self.spare)
            cases[0] = self.spare
        return 0

    cdef void keep_failing(self, int level, int other, Overlap* found) noexcept nogil:
        subtract(found[0], self.levels[level].satisfied, self.levels[other].satisfied, &self.spare)
        found.cases = self.spare
