from ..core.thread_pool cimport Task
from .nodes cimport Node
from .problem cimport Case, Problem


# A task that grows a subtree at a weighed node, and takes over the cases. If the node already
# has a test, the test is kept and only its branches are grown.
cdef Task* growth_task(
    const Problem* problem, Node* node, Case* cases, Py_ssize_t count
) except NULL nogil
