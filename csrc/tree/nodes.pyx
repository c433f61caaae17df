"""The linked nodes of a tree under construction."""

from libc.stdlib cimport free

from ..core.memory cimport allocate, allocate_zeros


cdef int weigh(const Problem* problem, Node* node, ClassMasses classes) except -1 nogil:
    cdef int count = count_to_keep(problem, classes)
    cdef Mass* room = node.masses
    if count > node.room or size_to_keep(problem, count) > size_to_keep(problem, node.room):
        room = <Mass*>allocate(size_to_keep(problem, count))
        if node.owns_masses:
            free(node.masses)
        node.room, node.owns_masses = count, True
    refer_to(problem, node, keep_classes(problem, classes, count, room))
    return 0


cdef Node* lone_node() except NULL nogil:
    cdef Node* node = <Node*>allocate_zeros(sizeof(Node))
    node.stands_alone = True
    return node


cdef inline void free_leaf(Node* node) noexcept nogil:
    if node.owns_masses:
        free(node.masses)
    if node.stands_alone:
        free(node)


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
            if current.children != NULL or current.test.routes != NULL:
                free(current.children)
                free(current.test.routes)
            current.children = NULL
            current.test = Test(NULL, 0, 0, 0)
            child, current = current, current.next
            if child != node:
                free_leaf(child)
    node.has_fractions = False


cdef void free_tree(Node* root) noexcept nogil:
    make_leaf(root)
    free_leaf(root)
