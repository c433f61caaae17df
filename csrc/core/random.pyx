"""C5.0's random choices, so that a seed gives its samples and its folds."""

import numpy as np

from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t


cdef enum:
    LAG = 55


cdef inline double wrapped(double difference) noexcept nogil:
    return difference + 1 if difference < 0 else difference


def draws(seed, Py_ssize_t count):
    """Knuth's subtractive generator. The seed only decides how many draws are skipped."""
    cdef double table[LAG]
    cdef double previous = 0.314159285, current = 1
    cdef Py_ssize_t j, skipped = 1000 + seed % 4096
    for j in range(1, LAG + 1):
        table[21 * j % LAG] = current
        previous, current = current, wrapped(previous - current)
    for j in range(6 * LAG):
        table[j % LAG] = wrapped(table[j % LAG] - table[(j + 30) % LAG])
    cdef double[::1] values = np.empty(skipped + count)
    for j in range(1, skipped + count + 1):
        values[j - 1] = table[j % LAG] = wrapped(table[j % LAG] - table[(j + 31) % LAG])
    return np.asarray(values[skipped:])


def unseeded_draws(Py_ssize_t count):
    """drand48 as the GNU C library starts it, which is how C5.0 picks test cases."""
    cdef double[::1] values = np.empty(count)
    cdef uint64_t state = 0
    cdef Py_ssize_t i
    for i in range(count):
        state = (25214903917ULL * state + 11) & ((1ULL << 48) - 1)
        values[i] = state / <double>(1ULL << 48)
    return np.asarray(values)


def fill_quota(const double[::1] values, Py_ssize_t quota):
    """Choose `quota` items, with one draw for each item."""
    cdef Py_ssize_t i, count = values.shape[0]
    cdef uint8_t[::1] chosen = np.empty(count, np.uint8)
    for i in range(count):
        chosen[i] = values[i] < <float>(<double>quota / (count - i))
        quota -= chosen[i]
    return np.asarray(chosen).view(bool)


def shuffle_by_class(const uint16_t[::1] labels, const double[::1] values):
    """Positions shuffled, then gathered class by class through exchanges."""
    cdef Py_ssize_t i, other, gathered = 0, count = labels.shape[0]
    cdef uint32_t[::1] order = np.arange(count, dtype=np.uint32)
    for i in range(count):
        other = min(<Py_ssize_t>(i + (count - i) * values[i]), count - 1)
        order[i], order[other] = order[other], order[i]
    cdef uint16_t[::1] classes = np.asarray(labels)[order]
    cdef uint16_t label
    while gathered < count:
        label = classes[gathered]
        for i in range(gathered, count):
            if classes[i] == label:
                order[i], order[gathered] = order[gathered], order[i]
                classes[i], classes[gathered] = classes[gathered], label
                gathered += 1
    return np.asarray(order)
