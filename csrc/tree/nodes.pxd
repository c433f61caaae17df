from libc.stdint cimport int32_t, uint16_t, uint32_t, uint8_t

from .problem cimport Mass, Problem


cdef enum:
    EVERY_BRANCH = -1  # where an unknown value goes
    NO_BRANCH = -2
    FEW_CLASSES = 4

# With a cut the branches are N/A, low and high; with neither cut nor routes, one per code.
cdef packed struct Test:  # so that a node's count fits after it
    int32_t* routes  # the branch of each code
    int attribute
    int n_branches  # zero at a leaf
    uint32_t cut  # the highest code that goes low

# The masses of some classes, in ascending order. Any other class has none.
cdef struct ClassMasses:
    Mass* masses
    const int* labels
    int count

cdef struct Node:
    Test test
    uint32_t count  # of the cases that it was grown with
    Node** children  # one block, in which the nodes and their masses follow the pointers
    Mass* masses  # as in ClassMasses
    const int* labels
    Node* next
    float weight
    float heaviest  # the weight of its class
    float errors  # on training cases during growth; pessimistic after pruning
    uint16_t n_labels
    uint16_t room  # for so many masses
    uint16_t label
    uint16_t empty_label  # of its branches that lead to `no_cases`
    uint8_t stands_alone  # it was added later, outside that block
    uint8_t owns_masses  # and likewise its masses
    uint8_t pruned  # with exactly the cases that `masses` counts
    uint8_t has_fractions  # the masses below are not those of whole cases, each at one leaf

cdef struct Summary:
    int label
    float weight
    float heaviest

cdef Node no_cases  # stands for every empty leaf, of which one test can have thousands

# Gives a node these class masses, and with them its weight and class.
cdef int weigh(const Problem* problem, Node* node, ClassMasses classes) except -1 nogil
cdef Node* lone_node() except NULL nogil
cdef void make_leaf(Node* node) noexcept nogil
cdef void free_tree(Node* root) noexcept nogil


cdef inline ClassMasses of_every_class(const Problem* problem, const Mass* masses) noexcept nogil:
    return ClassMasses(<Mass*>masses, problem.labels, problem.n_classes)


cdef inline ClassMasses classes_of(const Node* node) noexcept nogil:
    return ClassMasses(node.masses, node.labels, node.n_labels)


cdef inline int count_to_keep(const Problem* problem, ClassMasses classes) noexcept nogil:
    """Most nodes have few of many classes. Of a few, all are kept, which spares listing them."""
    cdef int j, count = 0
    if problem.n_classes <= FEW_CLASSES:
        return problem.n_classes
    for j in range(classes.count):
        count += classes.masses[j] != 0
    return count


cdef inline size_t size_to_keep(const Problem* problem, int count) noexcept nogil:
    cdef size_t n_labels = 0 if count == problem.n_classes else (count + 1) & ~1
    return count * sizeof(Mass) + n_labels * sizeof(int)


cdef inline ClassMasses keep_classes(
    const Problem* problem, ClassMasses classes, int count, Mass* room
) noexcept nogil:
    """Copy them, given `count_to_keep` and room of `size_to_keep`."""
    cdef int* labels = <int*>(room + count)
    cdef int j, kept = 0
    if count == problem.n_classes:
        for j in range(count):
            room[j] = classes.masses[j]
        return of_every_class(problem, room)
    j = 0
    while kept < count:
        room[kept], labels[kept] = classes.masses[j], classes.labels[j]
        kept += classes.masses[j] != 0
        j += 1
    return ClassMasses(room, labels, count)


cdef inline Summary summarise(const Problem* problem, ClassMasses classes) noexcept nogil:
    cdef float weight = 0
    cdef Mass most = 0
    cdef int j, label = 0
    for j in range(classes.count):
        weight = weight + classes.masses[j] * problem.unit
        label += (classes.labels[j] - label) & -<int>(classes.masses[j] > most)
        most = max(most, classes.masses[j])
    return Summary(label, weight, most * problem.unit)


cdef inline void refer_to(const Problem* problem, Node* node, ClassMasses classes) noexcept nogil:
    """As `weigh`, for masses that need no copying."""
    cdef Summary summary = summarise(problem, classes)
    node.masses, node.labels, node.n_labels = classes.masses, classes.labels, classes.count
    node.label, node.weight, node.heaviest = summary.label, summary.weight, summary.heaviest


cdef inline Summary summary_of(const Node* node) noexcept nogil:
    return Summary(node.label, node.weight, node.heaviest)


cdef inline float leaf_errors(const Node* node) noexcept nogil:
    return node.weight - node.heaviest


cdef inline int32_t branch_of(const Test* test, uint32_t code) noexcept nogil:
    if test.cut:
        return min(<int32_t>code - 1, 1) + (code > test.cut)
    if test.routes != NULL:
        return test.routes[code]
    return <int32_t>code - 1
