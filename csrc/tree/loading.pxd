from libc.stdint cimport uint32_t

from .problem cimport Case, Mass, Problem


# Rows with their weights. Unless `copies` is NULL, each stands for so many that are alike.
cdef struct Sample:
    const uint32_t* rows
    const float* weights
    const uint32_t* copies
    Py_ssize_t count

# Makes and counts the cases of the rows of positive weight, and adds up their masses by class.
# If `in_runs`, they come in an order that is quick to count (see histograms.pyx).
cdef Case* load_cases(
    const Problem* problem, Sample sample, bint in_runs, Mass* masses, Py_ssize_t* count
) except NULL nogil
