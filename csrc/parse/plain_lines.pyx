"""Reads a run of lines in which every field is plain, a column at a time.

The ends of the fields are found first, so that no cell waits for the one before it, and each loop
meets only one kind of field. The run stops before the first line that needs more care.
"""

from libc.stdint cimport uint32_t
from libc.stdlib cimport free

from ..core.intrinsics cimport (
    Lanes,
    any_bit,
    count_bits,
    dispatched_void,
    find_breaks,
    lane_of_words,
    load_word,
    make_lanes,
    prefetch,
    trailing_zeros,
)
from ..core.memory cimport allocate, allocate_zeros
from .breaks cimport WINDOW
from .forms cimport Span
from .lines cimport count_equal
from .parsed_block cimport CATEGORY, SKIPPED
from .plain_fields cimport is_one_word, read_known_word, read_plain_number
from .short_numbers cimport short_numbers


cdef enum:
    CELLS_AT_ONCE = 4096  # their text and edges stay in the cache
    FEWEST_LINES = 16
    RECENT_BITS = 10
    N_RECENT = 1 << RECENT_BITS
    LONGEST_PAUSE = 1024
    LONGEST_RUN = 1 << 30  # bytes

# One field of each line. Line i's lies between edges[i * stride] and the next edge.
cdef struct Column:
    const uint8_t* text
    const int32_t* edges
    Py_ssize_t stride
    Py_ssize_t line  # the first that is yet to be read
    Py_ssize_t n_lines


cdef int open_lines(LineReader* reader) except -1 nogil:
    cdef Field field
    for field in reader.fields[:reader.n_fields]:
        if not (field.plain_mark or field.holds == CATEGORY or field.holds == SKIPPED):
            return 0
    reader.most_lines = max(<Py_ssize_t>FEWEST_LINES, CELLS_AT_ONCE // reader.n_fields & ~3)
    reader.n_lines, reader.pause, reader.next_pause = FEWEST_LINES, 0, 1
    reader.edges = <int32_t*>allocate(
        (reader.most_lines * (reader.n_fields + 1) + 2 * WINDOW) * sizeof(int32_t)
    )
    reader.recent = <RecentWord*>allocate_zeros(2 * N_RECENT * sizeof(RecentWord))
    return 0


cdef void close_lines(LineReader* reader) noexcept nogil:
    free(reader.edges)
    free(reader.recent)


cdef dispatched_void find_edges(
    const LineReader* reader, const uint8_t* text, Py_ssize_t* count
) noexcept nogil:
    """At least `count` breaks, but none near the end of the text, which reading may overshoot."""
    cdef int32_t* edges = reader.edges + 1
    cdef const int32_t* enough = edges + count[0]
    cdef Py_ssize_t offset = 0, limit = min(reader.text_end - text - 2 * WINDOW, LONGEST_RUN)
    cdef uint8_t separator = reader.separator
    cdef int32_t* after
    cdef uint64_t bits
    cdef int i
    reader.edges[0] = -1
    while edges < enough and offset < limit:
        bits = find_breaks(text + offset, separator)
        after = edges + count_bits(bits)
        while edges < after:  # eight at a time, since their exact number is hard to foresee
            for i in range(8):
                edges[i] = offset + trailing_zeros(bits | (1ULL << 63))
                bits &= bits - 1
            edges += 8
        edges, offset = after, offset + WINDOW
    count[0] = edges - reader.edges - 1


cdef Py_ssize_t count_whole_lines(
    const LineReader* reader, const uint8_t* text, Py_ssize_t stride, Py_ssize_t n_lines
) noexcept nogil:
    """Those whose breaks are the right number of separators, and a line end like the first's."""
    cdef const int32_t* edges = reader.edges
    cdef Py_ssize_t line, n_separators, n_fields = reader.n_fields
    cdef const uint8_t* end
    for line in range(n_lines):
        end = text + edges[line * stride + n_fields]
        if end[stride - n_fields] != ord("\n") or (stride > n_fields and end[0] != ord("\r")):
            n_lines = line
            break
    while True:
        count_equal(text, edges[n_lines * stride] + 1, reader.separator, &n_separators)
        if n_separators == n_lines * (n_fields - 1):
            return n_lines
        n_lines //= 2


cdef inline const uint8_t* start_of(const Column* column, Py_ssize_t line) noexcept nogil:
    return column.text + column.edges[line * column.stride] + 1


cdef inline Py_ssize_t length_of(const Column* column, Py_ssize_t line) noexcept nogil:
    return column.edges[line * column.stride + 1] - column.edges[line * column.stride] - 1


cdef inline Span span_of(const Column* column, Py_ssize_t line) noexcept nogil:
    cdef const uint8_t* at = start_of(column, line)
    return Span(at + (at[0] == ord(" ")), at + length_of(column, line))


cdef inline uint64_t short_text(const uint8_t* at, size_t length) noexcept nogil:
    return load_word(at) << ((0 - 8 * length) & 63)


cdef inline uint64_t tag_of(uint64_t field, size_t length) noexcept nogil:
    return ((field + 1) << 32) + length


cdef inline RecentWord* place_of(RecentWord* recent, uint32_t field, uint64_t text) noexcept nogil:
    """Each field has a window of the table, so that neighbouring fields seldom collide."""
    return recent + field * 41 % N_RECENT + ((text * 0x9E3779B97F4A7C15ULL) >> (64 - RECENT_BITS))


cdef dispatched_void read_recent_words(
    Column* column, RecentWord* recent, uint32_t field, uint16_t* cells
) noexcept nogil:
    cdef const uint8_t* text = column.text + 1
    cdef Py_ssize_t stride = column.stride, before
    cdef const int32_t* edges = column.edges + column.line * stride
    cdef uint16_t* cell = cells + column.line
    cdef const uint16_t* end = cells + column.n_lines
    cdef const RecentWord* word
    cdef uint64_t key
    cdef size_t length
    while cell < end:
        before = edges[0]
        length = edges[1] - before - 1
        key = short_text(text + before, length)
        word = place_of(recent, field, key)
        if word.text != key or word.tag != tag_of(field, length):
            break
        cell[0] = word.code
        cell, edges = cell + 1, edges + stride
    column.line = cell - cells


cdef void read_words(
    const LineReader* reader, uint32_t field, Column* column, uint16_t* cells
) noexcept nogil:
    cdef Span span
    cdef uint64_t text
    cdef size_t length
    read_recent_words(column, reader.recent, field, cells)
    while column.line < column.n_lines:
        span = span_of(column, column.line)
        if not read_known_word(reader.known, field, span.at, span.end, cells + column.line):
            return
        length = length_of(column, column.line)
        text = short_text(start_of(column, column.line), length)
        column.line += 1
        if length <= 8:
            place_of(reader.recent, field, text)[0] = RecentWord(
                text, tag_of(field, length), cells[column.line - 1]
            )
            read_recent_words(column, reader.recent, field, cells)


cdef inline Lanes words_at(const Column* column, Py_ssize_t offset) noexcept nogil:
    return make_lanes(
        load_word(start_of(column, 0) + offset),
        load_word(start_of(column, 1) + offset),
        load_word(start_of(column, 2) + offset),
        load_word(start_of(column, 3) + offset),
    )


cdef dispatched_void read_short_numbers(
    Column* progress, uint8_t mark, int32_t* cells
) noexcept nogil:
    cdef Column column = progress[0]
    cdef Lanes lengths, numbers, faults
    cdef int i
    while column.line + 4 <= column.n_lines:
        lengths = make_lanes(
            length_of(&column, 0), length_of(&column, 1), length_of(&column, 2),
            length_of(&column, 3),
        )
        numbers = short_numbers(words_at(&column, 0), words_at(&column, 2), lengths, mark, &faults)
        if any_bit(faults):
            break
        for i in range(4):
            cells[column.line + i] = lane_of_words(numbers, i)
        column.edges += 4 * column.stride
        column.line += 4
    progress.line = column.line


cdef int read_column(
    const LineReader* reader, Py_ssize_t number, Column* column, ParsedBlock block
) except -1 nogil:
    cdef const Field* field = &reader.fields[number]
    cdef int32_t* cells = NULL
    cdef Span span
    if field.holds == CATEGORY:
        read_words(reader, number, column, <uint16_t*>field.column + block.cells.count)
        return 0
    if field.plain_mark:
        cells = <int32_t*>field.column + block.cells.count
        read_short_numbers(column, field.plain_mark, cells)
    while column.line < column.n_lines:
        span = span_of(column, column.line)
        if field.holds == SKIPPED:
            if not is_one_word(reader.roles, span.at, span.end):
                break
        elif not read_plain_number(block, span.at, span.end, field.plain_mark, cells + column.line):
            break
        column.line += 1
    return 0


cdef void pace(LineReader* reader, Py_ssize_t n_read) noexcept nogil:
    """Waste little on a file that is seldom plain."""
    reader.n_lines = min(reader.most_lines, max(2 * n_read, <Py_ssize_t>FEWEST_LINES))
    if 4 * n_read >= FEWEST_LINES:
        reader.next_pause = 1
    else:
        reader.pause = reader.next_pause
        reader.next_pause = min(2 * reader.pause, <Py_ssize_t>LONGEST_PAUSE)


cdef const uint8_t* read_plain_lines(
    LineReader* reader, ParsedBlock block, const uint8_t* at
) except NULL nogil:
    reader.pause -= 1
    if reader.recent == NULL or reader.pause >= 0:
        return at
    cdef Py_ssize_t number, n_fields = reader.n_fields
    cdef Py_ssize_t n_lines = min(reader.n_lines, block.cells.room - block.cells.count)
    cdef Py_ssize_t n_edges = n_lines * (n_fields + 1)
    find_edges(reader, at, &n_edges)
    cdef bint has_returns = n_edges >= n_fields and at[reader.edges[n_fields]] == ord("\r")
    cdef Py_ssize_t stride = n_fields + has_returns
    n_lines = count_whole_lines(reader, at, stride, min(n_lines, n_edges // stride))
    cdef Column column
    cdef Py_ssize_t size = reader.edges[n_lines * stride] + 1, fetched = size
    for number in range(n_fields):
        if n_lines == 0:
            break
        # The next run's text comes from memory a little at a time, while this one is read.
        while fetched < min(size + size * (number + 1) // n_fields, reader.text_end - at):
            prefetch(at + fetched)
            fetched += WINDOW
        column = Column(at, reader.edges + number, stride, 0, n_lines)
        read_column(reader, number, &column, block)
        n_lines = column.line
    pace(reader, n_lines)
    block.cells.count += n_lines
    return at + reader.edges[n_lines * stride] + 1
