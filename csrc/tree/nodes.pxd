from libc.stdint cimport int32_t, uint32_t

from .problem cimport Mass, Problem


cdef enum:
    EVERY_BRANCH = -1  # where an unknown value goes
    NO_BRANCH = -2

# With a cut the branches are N/A, low and high; with neither cut nor routes, one per code.
cdef struct Test:
    int attribute
    int n_branches  # zero at a leaf
    uint32_t cut  # the highest code that goes low
    int32_t* routes  # the branch of each code

cdef struct Node:
    Test test
    Node** children  # one block, in which the nodes and their masses follow the pointers
    Mass* masses  # by class
    bint stands_alone  # it was added later, outside that block
    int label
    int empty_label  # of its branches that lead to `no_cases`
    float weight
    float errors  # on training cases during growth; pessimistic after pruning
    bint pruned  # with exactly the cases that `masses` counts
    bint has_fractions  # the masses below are not those of whole cases, each at one leaf
    Node* next

cdef struct Summary:
    int label
    float weight
    float heaviest

cdef Node no_cases  # stands for every empty leaf, of which one test can have thousands

cdef Summary summarise(const Problem* problem, const Mass* masses) noexcept nogil
cdef void weigh(const Problem* problem, Node* node, const Mass* masses) noexcept nogil
cdef Node* lone_node(const Problem* problem) except NULL nogil
cdef void make_leaf(Node* node) noexcept nogil


cdef inline Summary summary_of(const Problem* problem, const Node* node) noexcept nogil:
    return Summary(node.label, node.weight, node.masses[node.label] * problem.unit)


cdef inline float leaf_errors(const Problem* problem, const Node* node) noexcept nogil:
    return node.weight - <float>(node.masses[node.label] * problem.unit)


cdef inline int32_t branch_of(const Test* test, uint32_t code) noexcept nogil:
    if test.cut:
        return min(<int32_t>code - 1, 1) + (code > test.cut)
    if test.routes != NULL:
        return test.routes[code]
    return <int32_t>code - 1
