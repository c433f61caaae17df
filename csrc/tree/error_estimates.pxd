from .nodes cimport Summary
from .problem cimport Problem


# The errors that a leaf is expected to make on as many unseen cases.
cdef float estimate_leaf(const Problem* problem, Summary leaf) noexcept nogil
