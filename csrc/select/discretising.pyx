"""Cuts a numeric attribute into intervals by minimum description length (Fayyad and Irani,
Multi-interval discretization of continuous-valued attributes, IJCAI 1993)."""

from libc.math cimport pow
from libc.stdint cimport uint16_t, uint32_t
from libc.string cimport memset

from ..core.dataset cimport FIRST_VALUE, NativeColumn, NativeDataset, code_at
from ..core.entropy cimport lg, x_lg_x
from ..core.memory cimport Arena, borrow, empty_arena
from ..core.sorting cimport Entry, sort_entries


cdef struct Cases:
    const Entry* entries  # sorted by code; each index is a position in the two arrays below
    const uint16_t* labels
    const float* weights
    int n_classes
    double* below
    double* totals

cdef struct ClassMix:
    double weight
    double bits
    int n_classes


cdef inline ClassMix mix_of(
    const double* counts, const double* less, int n_classes
) noexcept nogil:
    cdef ClassMix mix = ClassMix(0, 0, 0)
    cdef double count
    cdef int label
    for label in range(n_classes):
        count = counts[label] - less[label] if less != NULL else counts[label]
        if count > 1e-9:
            mix = ClassMix(
                mix.weight + count, mix.bits - x_lg_x(count), mix.n_classes + 1
            )
    mix.bits += x_lg_x(mix.weight)
    return mix


cdef Py_ssize_t accepted_cut(Cases cases, Py_ssize_t start, Py_ssize_t stop) noexcept nogil:
    """Where the upper part of this range starts, or 0 if no cut pays for itself."""
    cdef const Entry* entries = cases.entries
    cdef Py_ssize_t i, best = 0, n_cuts = 0
    cdef ClassMix low, high, best_low = ClassMix(0, 0, 0), best_high = best_low
    memset(cases.below, 0, cases.n_classes * sizeof(double))
    memset(cases.totals, 0, cases.n_classes * sizeof(double))
    for i in range(start, stop):
        cases.totals[cases.labels[entries[i].index]] += cases.weights[entries[i].index]
    cdef ClassMix whole = mix_of(cases.totals, NULL, cases.n_classes)
    cdef double least = whole.bits, tie = 1e-12 * whole.weight
    for i in range(start + 1, stop if whole.n_classes > 1 else start):
        cases.below[cases.labels[entries[i - 1].index]] += cases.weights[entries[i - 1].index]
        if entries[i - 1].key == entries[i].key:
            continue
        n_cuts += 1
        low = mix_of(cases.below, NULL, cases.n_classes)
        high = mix_of(cases.totals, cases.below, cases.n_classes)
        if low.bits + high.bits < least - tie:
            least, best, best_low, best_high = low.bits + high.bits, i, low, high
    if best == 0:
        return 0
    cdef double k = whole.n_classes
    cdef double price = (
        lg(n_cuts)
        + (lg(pow(3, k) - 2) if k < 100 else k * lg(3))
        - k * whole.bits / whole.weight
        + best_low.n_classes * best_low.bits / best_low.weight
        + best_high.n_classes * best_high.bits / best_high.weight
    )
    return best if whole.bits - least > price else 0


def find_cuts(
    NativeDataset dataset, int attribute, const uint32_t[::1] rows, const uint16_t[::1] labels,
    const float[::1] weights,
):
    """The codes on either side of each cut, ascending. Labels and weights go with the rows."""
    cdef const NativeColumn* column = &dataset.columns[attribute]
    cdef Py_ssize_t i, cut, count = 0, start = 0, depth = 1, n_cuts = 0, n_rows = rows.shape[0]
    cdef Arena scratch = Arena(NULL, 0, 0)
    cdef Entry* entries
    cdef Py_ssize_t* stops
    cdef Entry* found
    cdef double* counts
    cdef Cases cases
    try:
        with nogil:
            entries = <Entry*>borrow(&scratch, 2 * n_rows * sizeof(Entry))
            stops = <Py_ssize_t*>borrow(&scratch, (n_rows + 1) * sizeof(Py_ssize_t))
            counts = <double*>borrow(&scratch, 2 * dataset.n_classes * sizeof(double))
            for i in range(n_rows):
                entries[count] = Entry(code_at(column, rows[i]), i)
                count += entries[count].key >= FIRST_VALUE
            found = entries + n_rows
            sort_entries(entries, found, count, column.n_codes - 1)
            cases = Cases(
                entries,
                &labels[0],
                &weights[0],
                dataset.n_classes,
                counts,
                counts + dataset.n_classes,
            )
            stops[0] = count
            while depth:
                cut = accepted_cut(cases, start, stops[depth - 1])
                if cut:
                    stops[depth] = cut
                    depth += 1
                    continue
                depth -= 1
                start = stops[depth]
                if depth:
                    found[n_cuts] = Entry(entries[start - 1].key, entries[start].key)
                    n_cuts += 1
        return [(found[i].key, found[i].index) for i in range(n_cuts)]
    finally:
        empty_arena(&scratch, 0)
