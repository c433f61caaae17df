from ..core.thread_pool cimport Task
from .nodes cimport Node
from .problem cimport Case, Problem


# A task that prunes the tree at a weighed node. It takes over the cases, which are `as_grown` if
# growth kept them.
cdef Task* pruning_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count, bint as_grown
) except NULL nogil
