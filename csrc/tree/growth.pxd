from ..core.thread_pool cimport Task
from .nodes cimport Node
from .problem cimport Case, Problem


# A task that grows a subtree at a weighed node. If the node already has a test, the test is kept
# and only its branches are grown.
#
# The task takes over the cases, unless the caller `keeps_cases`, which must have no unknown value.
# It then leaves those of a node with subtrees in order of branch, but the largest branch's last.
cdef Task* growth_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count, bint keeps_cases
) except NULL nogil
