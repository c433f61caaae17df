"""The steps of the search for a scorecard: finding a rule's next condition, and fitting points."""

cimport cython

import numpy as np

from libc.math cimport exp
from libc.stdint cimport int32_t, uint32_t, uint64_t, uint8_t

from ..core.intrinsics cimport Quad
from .best_splits cimport LEFT, RIGHT, Search, improve_split
from .bins cimport Split
from .histograms cimport BinnedCases, Cases, fill_histograms
from .statistics cimport MOST_WIDTH, Criterion, clear, copy, subtract, sum_cases


cdef double LONGEST_STEP = 2  # Newton's method overshoots where a probability is near 0 or 1


def best_conditions(
    BinnedCases table,
    const float[:, ::1] statistics,
    const float[::1] total,
    uint32_t[::1] rows,
    float ridge,
    float category_cost,
):
    """For each column, the two best sets of bins to which a rule's `rows` could be narrowed.

    One is of low values, or the like, and one of high. A gain is that of parting the narrowed cases
    from all the others, whose statistics sum to the `total`.
    """
    cdef int side, width = statistics.shape[1] // 4
    cdef Py_ssize_t case, column, word, n_columns = table.n_bins.shape[0]
    cdef float[:, ::1] gathered = np.empty((rows.shape[0] + 1, 4 * width), np.float32)
    cdef float[:, ::1] sums = np.empty((np.sum(table.n_bins) + 1, 4 * width), np.float32)
    cdef int32_t[::1] columns = np.arange(n_columns + 1, dtype=np.int32)
    cdef float[:, ::1] gains = np.empty((n_columns, 2), np.float32)
    cdef uint64_t[:, :, ::1] bin_sets = np.zeros((n_columns, 2, 4), np.uint64)
    cdef Cases cases = Cases(&rows[0], <Quad*>&gathered[0, 0], rows.shape[0], width)
    cdef Quad* histogram = <Quad*>&sums[0, 0]
    cdef const Quad* whole = <const Quad*>&total[0]
    cdef Quad[MOST_WIDTH] outside, nothing
    cdef Criterion criterion = Criterion(ridge, 1e-3, category_cost, False)
    cdef Search search
    cdef Split best
    with nogil:
        for case in range(cases.count):
            copy(cases.statistics + case * width, <const Quad*>&statistics[rows[case], 0], width)
        sum_cases(outside, cases.statistics, cases.count, width)
        subtract(outside, whole, outside, width)
        clear(nothing, width)
        fill_histograms(table, cases, &columns[0], n_columns, histogram)
        for column in range(n_columns):
            for side in range(2):  # the rule is on the left, and then on the right
                search = Search(criterion, width, whole, &nothing[0], RIGHT)
                if side:
                    search.start, search.absent = &outside[0], LEFT
                best.gain, best.column = 0, -1
                improve_split(table, &search, column, histogram, &best)
                gains[column, side] = best.gain
                for word in range(4 if best.column >= 0 else 0):
                    bin_sets[column, side, word] = best.left.words[word] ^ -<uint64_t>side
            histogram += table.n_bins[column] * width
    return gains.base, bin_sets.base


@cython.final
cdef class ScoreFit:
    """Multinomial regression on rules, by coordinate descent. It keeps the cases' probabilities."""

    cdef const float[:, ::1] targets  # by case and class, summing to the case's weight
    cdef const float[::1] weights
    cdef float[:, ::1] table
    cdef readonly object shares
    cdef float[::1] factors
    cdef double[::1] slopes, curvatures

    def __cinit__(self, targets):
        self.targets, self.weights = targets, targets.sum(axis=1)
        self.table = self.shares = np.full(targets.shape, 1 / <double>targets.shape[1], np.float32)
        self.factors = np.empty(targets.shape[1], np.float32)
        self.slopes, self.curvatures = np.empty((2, targets.shape[1]))

    def shift(self, const uint32_t[::1] rows, const double[::1] scores):
        """Adds to the log-odds of some cases."""
        cdef Py_ssize_t label
        with nogil:
            for label in range(scores.shape[0]):
                self.factors[label] = exp(scores[label])
            self.multiply(rows)

    cdef void multiply(self, const uint32_t[::1] rows) noexcept nogil:
        cdef Py_ssize_t case, label, n_classes = self.factors.shape[0]
        cdef const float* factors = &self.factors[0]
        cdef float* shares
        cdef float total
        for case in range(rows.shape[0]):
            shares, total = &self.table[rows[case], 0], 0
            for label in range(n_classes):
                shares[label] = shares[label] * factors[label] + <float>1e-30
                total += shares[label]
            total = <float>1 / total
            for label in range(n_classes):
                shares[label] *= total

    def improve(
        self, const uint32_t[::1] rows, double[::1] scores, const uint8_t[::1] is_free, double ridge
    ):
        """One Newton step for the free scores of a rule that covers these rows."""
        cdef Py_ssize_t case, label, n_classes = scores.shape[0]
        cdef double* slopes = &self.slopes[0]
        cdef double* curvatures = &self.curvatures[0]
        cdef const float* shares
        cdef const float* targets
        cdef float weight, expected
        cdef double step
        with nogil:
            for label in range(n_classes):
                slopes[label], curvatures[label] = -ridge * scores[label], ridge
            for case in range(rows.shape[0]):
                shares, targets = &self.table[rows[case], 0], &self.targets[rows[case], 0]
                weight = self.weights[rows[case]]
                for label in range(n_classes):
                    expected = weight * shares[label]
                    slopes[label] += targets[label] - expected
                    # Twice the usual curvature, since two rival classes both take a step.
                    curvatures[label] += <float>2 * expected * (<float>1 - shares[label])
            for label in range(n_classes):
                step = min(max(slopes[label] / curvatures[label], -LONGEST_STEP), LONGEST_STEP)
                step *= is_free[label]
                scores[label] += step
                self.factors[label] = exp(step)
            self.multiply(rows)

    def statistics(self, const float[:, ::1] outputs):
        """Each case's curvature and gradients. `outputs` has the statistic of a gradient of 1."""
        cdef float[:, ::1] found = np.zeros((self.weights.shape[0], outputs.shape[1]), np.float32)
        cdef Py_ssize_t case, label, place, n_classes = outputs.shape[0]
        cdef bint is_sketch = n_classes >= outputs.shape[1]
        cdef float expected, gradient
        with nogil:
            for case in range(found.shape[0]):
                for label in range(n_classes):
                    expected = self.weights[case] * self.table[case, label]
                    gradient = self.targets[case, label] - expected
                    found[case, 0] += expected * (<float>1 - self.table[case, label])
                    if not is_sketch:
                        found[case, 1 + label] = gradient
                        continue
                    for place in range(1, outputs.shape[1]):
                        found[case, place] += gradient * outputs[label, place]
        return found.base
