from ..core.memory cimport Arena
from .node_buffers cimport NodeBuffers
from .partition cimport Partition
from .problem cimport Case, Problem
from .sorted_lists cimport Moves


# The children of a test that are to be searched. The first has the most cases.
cdef struct Heirs:
    NodeBuffers** buffers
    int* branches
    int count

# Gives them their cases, and perhaps the histogram. If lists are to be split too, it fills in
# `moves`, whose words the caller must free.
cdef int hand_down(
    const Problem* problem,
    NodeBuffers* parent,
    const Partition* partition,
    const Case* unknown,
    Heirs heirs,
    Arena* scratch,
    Moves* moves,
) except -1 nogil
