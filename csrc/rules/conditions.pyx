"""Rule conditions as bit sets over some rows of a dataset.

Each attribute is read once, into a bit set for each binary digit of its ranks. A condition then
takes a few bitwise operations for 256 rows (O'Neil and Quass's bit-sliced index).
"""

cimport cython
from libc.stdint cimport UINT32_MAX, uint16_t
from libc.string cimport memcpy, memset

from ..core.dataset cimport FIRST_VALUE, Code, code_at, highest_code
from ..core.intrinsics cimport Lanes, dispatched_void, pick_bits
from ..core.memory cimport borrow, empty_arena


cdef enum:
    MOST_SPANS = 32  # beyond which it is quicker to look each row up
    GUESSES_PER_CUT = 16
    STEPPING_COST = 64  # as much as comparing with so many cuts
    RANKING_COST = 400  # as much as comparing so many digits


cdef inline uint32_t rank_of(const Ranking* ranking, uint32_t code) noexcept nogil:
    cdef uint32_t rank = ranking.guesses[code >> ranking.shift]
    rank += code >= ranking.cuts[rank]  # seldom is a second step needed, so this has no branch
    while code >= ranking.cuts[rank]:
        rank += 1
    return rank


cdef inline void copy_codes(
    const Code* codes, const uint32_t* rows, Py_ssize_t n_rows, bint in_a_row, uint32_t* copies
) noexcept nogil:
    cdef Py_ssize_t i
    if in_a_row:
        codes += rows[0]
        for i in range(n_rows):
            copies[i] = codes[i]
    else:
        for i in range(n_rows):
            copies[i] = codes[rows[i]]


cdef inline bint are_consecutive(const uint32_t* rows, Py_ssize_t n_rows) noexcept nogil:
    cdef uint32_t differences = 0
    cdef int i
    if n_rows < TILE_ROWS or rows[TILE_ROWS - 1] - rows[0] != TILE_ROWS - 1:
        return False
    for i in range(TILE_ROWS):
        differences |= rows[i] ^ (rows[0] + i)
    return not differences


cdef inline void slice_bytes(const uint8_t* ranks, int n_digits, uint64_t* digits) noexcept nogil:
    cdef int digit, word
    for digit in range(n_digits):
        for word in range(TILE_WORDS):
            digits[digit * TILE_WORDS + word] = pick_bits(ranks + 64 * word, digit)


cdef inline void rank_rows(
    const Ranking* ranking, const uint32_t* rows, Py_ssize_t n_rows, uint32_t* ranks
) noexcept nogil:
    cdef const void* codes = ranking.column.codes
    cdef bint in_a_row = are_consecutive(rows, n_rows)
    cdef Py_ssize_t i
    if ranking.column.width == 1:
        copy_codes(<const uint8_t*>codes, rows, n_rows, in_a_row, ranks)
    elif ranking.column.width == 2:
        copy_codes(<const uint16_t*>codes, rows, n_rows, in_a_row, ranks)
    else:
        copy_codes(<const uint32_t*>codes, rows, n_rows, in_a_row, ranks)
    if ranking.cuts != NULL:
        for i in range(n_rows):
            ranks[i] = rank_of(ranking, ranks[i])


cdef dispatched_void slice_tile(
    Ranking ranking, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* digits
) noexcept nogil:
    cdef uint32_t ranks[TILE_ROWS]
    cdef uint8_t narrow[TILE_ROWS]
    cdef Py_ssize_t i
    cdef int low
    if ranking.column.width == 1 and are_consecutive(rows, n_rows):
        slice_bytes(<const uint8_t*>ranking.column.codes + rows[0], ranking.n_digits, digits)
        return
    rank_rows(&ranking, rows, n_rows, ranks)
    memset(narrow + n_rows, 0, TILE_ROWS - n_rows)
    for low in range(0, ranking.n_digits, 8):
        for i in range(n_rows):
            narrow[i] = <uint8_t>(ranks[i] >> low)
        slice_bytes(narrow, min(8, ranking.n_digits - low), digits + low * TILE_WORDS)


cdef dispatched_void make_steps(
    Ranking ranking, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* steps
) noexcept nogil:
    """For each rank, a tile of the rows that have at least that rank."""
    cdef uint32_t ranks[TILE_ROWS]
    cdef Py_ssize_t i
    rank_rows(&ranking, rows, n_rows, ranks)
    memset(steps, 0, ranking.n_steps * TILE_WORDS * sizeof(uint64_t))
    for i in range(n_rows):
        steps[<Py_ssize_t>ranks[i] * TILE_WORDS + (i >> 6)] |= 1ULL << (i & 63)
    for i in range((ranking.n_steps - 1) * TILE_BLOCKS - 1, -1, -1):
        (<Lanes*>steps)[i] |= (<Lanes*>steps)[i + TILE_BLOCKS]


cdef inline void fill_from_steps(
    const CodeSet* wanted, const uint64_t* steps, uint64_t* words
) noexcept nogil:
    cdef uint64_t found[TILE_WORDS]
    cdef uint64_t is_limited
    cdef const uint64_t* reached
    cdef const uint64_t* passed
    cdef Py_ssize_t word
    cdef Span span
    memset(found, 0, sizeof(found))
    for span in wanted.spans[:wanted.n_spans]:
        reached, passed = steps + span.first * TILE_WORDS, steps + span.stop * TILE_WORDS
        is_limited = -<uint64_t>(span.stop != 0)
        for word in range(TILE_WORDS):
            found[word] |= reached[word] & ~(passed[word] & is_limited)
    memcpy(words, found, sizeof(found))


cdef inline void find_at_least(
    const Lanes* digits, int n_digits, uint32_t rank, Lanes* found
) noexcept nogil:
    cdef int digit, block
    for block in range(TILE_BLOCKS):
        found[block] = digits[block] | ~digits[block]
    for digit in range(n_digits):
        if rank >> digit & 1:
            for block in range(TILE_BLOCKS):
                found[block] &= digits[digit * TILE_BLOCKS + block]
        else:
            for block in range(TILE_BLOCKS):
                found[block] |= digits[digit * TILE_BLOCKS + block]


cdef dispatched_void fill_spans(
    CodeSet wanted, const Lanes* digits, int n_digits, Py_ssize_t n_tiles, Lanes* blocks
) noexcept nogil:
    cdef Lanes found[TILE_BLOCKS]
    cdef Lanes reached[TILE_BLOCKS]
    cdef Lanes passed[TILE_BLOCKS]
    cdef Py_ssize_t tile, block
    cdef Span span
    for tile in range(n_tiles):
        for block in range(TILE_BLOCKS):
            found[block] = digits[block] ^ digits[block]
        for span in wanted.spans[:wanted.n_spans]:
            find_at_least(digits, n_digits, span.first, reached)
            if span.stop:
                find_at_least(digits, n_digits, span.stop, passed)
                for block in range(TILE_BLOCKS):
                    reached[block] &= ~passed[block]
            for block in range(TILE_BLOCKS):
                found[block] |= reached[block]
        for block in range(TILE_BLOCKS):
            blocks[tile * TILE_BLOCKS + block] = found[block]
        digits += n_digits * TILE_BLOCKS


cdef void fill_members(
    const uint8_t* members,
    NativeColumn column,
    const uint32_t* rows,
    Py_ssize_t n_rows,
    uint64_t* words,
) noexcept nogil:
    cdef uint8_t flags[TILE_ROWS]
    cdef Py_ssize_t tile, i, count
    for tile in range(tiles_for(n_rows)):
        count = min(TILE_ROWS, n_rows - tile * TILE_ROWS)
        for i in range(count):
            flags[i] = members[code_at(&column, rows[tile * TILE_ROWS + i])]
        memset(flags + count, 0, TILE_ROWS - count)
        slice_bytes(flags, 1, words + tile * TILE_WORDS)


cdef list code_ranges(const NativeColumn* column, condition):
    """The first code of each run that satisfies a condition, and the code after its last."""
    cdef list ends = []
    _, threshold, above, codes = condition
    if not codes:
        cut = highest_code(column, threshold) + 1
        ends = [cut, column.n_codes] if above else [FIRST_VALUE, cut]
        return ends if ends[0] < ends[1] else []
    for code in codes:
        if code >= column.n_codes:
            break
        if ends and ends[len(ends) - 1] == code:
            ends[len(ends) - 1] = code + 1
        else:
            ends += (code, code + 1)
    return ends


@cython.final
cdef class Conditions:
    def __cinit__(self, conditions, NativeDataset dataset):
        cdef CodeSet* wanted
        cdef Ranking* ranking
        cdef Py_ssize_t number, i
        cdef dict places = {}
        cdef list cuts = []
        self.dataset, self.count = dataset, len(conditions)
        self.sets = <CodeSet*>borrow(&self.arena, self.count * sizeof(CodeSet))
        for number, condition in enumerate(conditions):
            wanted = &self.sets[number]
            wanted.attribute = condition[0]
            wanted.ranking = places.setdefault(condition[0], len(places))
            if wanted.ranking == len(cuts):
                cuts.append({FIRST_VALUE})
            self.describe(wanted, condition, cuts[wanted.ranking])
        self.n_rankings = len(places)
        self.rankings = <Ranking*>borrow(&self.arena, self.n_rankings * sizeof(Ranking))
        for number, attribute in enumerate(places):
            ranking = &self.rankings[number]
            ranking.column, ranking.first_digit = &dataset.columns[<int>attribute], self.n_digits
            self.rank_codes(ranking, sorted(cuts[number]))
            self.n_digits += ranking.n_digits
            ranking.first_spare = self.n_spare
            self.n_spare += ranking.n_steps or ranking.n_digits
        for number in range(self.count):
            wanted = &self.sets[number]
            ranking = &self.rankings[wanted.ranking]
            for i in range(wanted.n_spans if ranking.cuts != NULL else 0):
                wanted.spans[i] = Span(
                    rank_of(ranking, wanted.spans[i].first), rank_of(ranking, wanted.spans[i].stop)
                )

    def __dealloc__(self):
        empty_arena(&self.arena, 0)

    cdef int describe(self, CodeSet* wanted, condition, set cuts) except -1:
        """Its spans are of codes, until the attribute's cuts are all known."""
        cdef const NativeColumn* column = &self.dataset.columns[wanted.attribute]
        cdef list ends = code_ranges(column, condition)
        cdef Py_ssize_t i, n_spans = len(ends) // 2
        cdef uint32_t first, stop
        wanted.members, wanted.n_spans = NULL, n_spans if n_spans <= MOST_SPANS else 0
        wanted.spans = <Span*>borrow(&self.arena, wanted.n_spans * sizeof(Span))
        if n_spans > MOST_SPANS:
            wanted.members = <uint8_t*>borrow(&self.arena, column.n_codes)
            memset(wanted.members, 0, column.n_codes)
        else:
            cuts.update(ends)
        for i in range(n_spans):
            first, stop = ends[2 * i], ends[2 * i + 1]
            if wanted.members != NULL:
                memset(wanted.members + first, 1, stop - first)
            else:
                wanted.spans[i] = Span(first, stop if stop < column.n_codes else 0)
        return 0

    cdef int rank_codes(self, Ranking* ranking, list cuts) except -1:
        cdef uint32_t highest = max(FIRST_VALUE, ranking.column.n_codes - 1), rank = 0
        cdef Py_ssize_t i, n_cuts = len(cuts)
        cdef int n_saved = highest.bit_length() - n_cuts.bit_length()
        ranking.cuts, ranking.n_digits = NULL, highest.bit_length()
        ranking.first_value, ranking.n_steps = FIRST_VALUE, 0
        if ranking.column.width == 1 or n_saved * n_cuts <= RANKING_COST:
            if STEPPING_COST < n_cuts and highest < 8 * n_cuts:
                ranking.n_steps = highest + 1
            return 0
        cdef uint32_t* ends = <uint32_t*>borrow(&self.arena, (n_cuts + 1) * sizeof(uint32_t))
        cdef int shift = (highest // (GUESSES_PER_CUT * n_cuts)).bit_length()
        cdef Py_ssize_t n_guesses = (highest >> shift) + 1
        cdef uint32_t* guesses = <uint32_t*>borrow(&self.arena, n_guesses * sizeof(uint32_t))
        for i in range(n_cuts):
            ends[i] = cuts[i]
        ends[n_cuts] = UINT32_MAX
        for i in range(n_guesses):
            while ends[rank] <= i << shift:
                rank += 1
            guesses[i] = rank
        ranking.cuts, ranking.guesses, ranking.shift = ends, guesses, shift
        ranking.n_digits -= n_saved
        ranking.first_value = rank_of(ranking, FIRST_VALUE)
        ranking.n_steps = n_cuts + 1 if STEPPING_COST < n_cuts else 0
        return 0

    cdef bint implies(self, Py_ssize_t number, Py_ssize_t other) noexcept nogil:
        """Whether one condition's single span lies within the other's."""
        cdef const CodeSet* inner = &self.sets[number]
        cdef const CodeSet* outer = &self.sets[other]
        return (
            inner.attribute == outer.attribute
            and inner.n_spans == 1
            and outer.n_spans == 1
            and inner.spans.first >= outer.spans.first
            and (not outer.spans.stop or 0 < inner.spans.stop <= outer.spans.stop)
        )

    cdef bint are_opposite(self, Py_ssize_t lower, Py_ssize_t upper) noexcept nogil:
        """Whether they are the two sides of one cut through an attribute's values."""
        cdef const CodeSet* below = &self.sets[lower]
        cdef const CodeSet* above = &self.sets[upper]
        return (
            below.attribute == above.attribute
            and below.n_spans == 1
            and above.n_spans == 1
            and below.spans.first == self.rankings[below.ranking].first_value
            and below.spans.stop == above.spans.first
            and not above.spans.stop
        )

    cdef void slice_ranks(
        self, int ranking, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* digits
    ) noexcept nogil:
        cdef Py_ssize_t tile
        for tile in range(tiles_for(n_rows)):
            slice_tile(
                self.rankings[ranking],
                rows + tile * TILE_ROWS,
                min(TILE_ROWS, n_rows - tile * TILE_ROWS),
                digits + tile * self.rankings[ranking].n_digits * TILE_WORDS,
            )

    cdef void fill(
        self,
        Py_ssize_t number,
        const uint32_t* rows,
        Py_ssize_t n_rows,
        const uint64_t* digits,
        uint64_t* words,
    ) noexcept nogil:
        cdef CodeSet wanted = self.sets[number]
        cdef const Ranking* ranking = &self.rankings[wanted.ranking]
        if wanted.members != NULL:
            fill_members(wanted.members, ranking.column[0], rows, n_rows, words)
        else:
            fill_spans(
                wanted, <const Lanes*>digits, ranking.n_digits, tiles_for(n_rows), <Lanes*>words
            )

    cdef void fill_valued(
        self, int ranking, Py_ssize_t n_rows, const uint64_t* digits, uint64_t* words
    ) noexcept nogil:
        cdef Span values = Span(self.rankings[ranking].first_value, 0)
        cdef CodeSet wanted = CodeSet(0, ranking, 1, &values, NULL)
        cdef int n_digits = self.rankings[ranking].n_digits
        fill_spans(wanted, <const Lanes*>digits, n_digits, tiles_for(n_rows), <Lanes*>words)

    cdef void fill_all(
        self, const uint32_t* rows, Py_ssize_t n_rows, uint64_t* spare, uint64_t* words
    ) noexcept nogil:
        cdef const Ranking* ranking
        cdef uint64_t* sets
        cdef Py_ssize_t i
        for i in range(self.n_rankings):
            sets = spare + self.rankings[i].first_spare * TILE_WORDS
            if self.rankings[i].n_steps:
                make_steps(self.rankings[i], rows, n_rows, sets)
            else:
                slice_tile(self.rankings[i], rows, n_rows, sets)
        for i in range(self.count):
            ranking = &self.rankings[self.sets[i].ranking]
            sets = spare + ranking.first_spare * TILE_WORDS
            if ranking.n_steps and self.sets[i].members == NULL:
                fill_from_steps(&self.sets[i], sets, words + i * TILE_WORDS)
            else:
                self.fill(i, rows, n_rows, sets, words + i * TILE_WORDS)
