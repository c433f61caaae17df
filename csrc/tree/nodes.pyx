"""The linked nodes of a tree under construction."""

from libc.stdlib cimport free
from libc.string cimport memcpy

from ..core.memory cimport allocate_zeros
from .problem cimport weight_of


cdef Summary summarise(const Problem* problem, const Mass* masses) noexcept nogil:
    cdef float weight = 0
    cdef int label, best = 0
    for label in range(problem.n_classes):
        if masses[label]:
            weight = weight + weight_of(problem, masses[label])
            if masses[label] > masses[best]:
                best = label
    return Summary(best, weight, weight_of(problem, masses[best]))


cdef void weigh(const Problem* problem, Node* node, const Mass* masses) noexcept nogil:
    """Give a node these class masses, and with them its weight and class."""
    cdef Summary summary = summarise(problem, masses)
    memcpy(node.masses, masses, problem.n_classes * sizeof(Mass))
    node.label = summary.label
    node.weight = summary.weight


cdef Node* lone_node(const Problem* problem) except NULL nogil:
    cdef Node* node = <Node*>allocate_zeros(sizeof(Node) + problem.n_classes * sizeof(Mass))
    node.masses, node.stands_alone = <Mass*>(node + 1), True
    return node


cdef void make_leaf(Node* node) noexcept nogil:
    """Free everything below a node. Needs no memory, so it can clean up after running out."""
    cdef Node* current = node
    cdef Node* child
    node.next = NULL
    while current != NULL:
        if current.children != NULL and current.test.n_branches > 0:
            current.test.n_branches -= 1
            child = current.children[current.test.n_branches]
            if child != &no_cases:
                child.next = current
                current = child
        else:
            free(current.children)
            free(current.test.routes)
            current.children = NULL
            current.test = Test(0, 0, 0, NULL)
            child, current = current, current.next
            if child.stands_alone and child != node:
                free(child)
    node.has_fractions = False
