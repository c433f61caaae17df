"""What the report's tree and the model file's tree have in common: a tree and its words."""

from ..core.dataset cimport NOT_APPLICABLE


cdef class TreeWriter(Writer):
    def __init__(self, tree, schema, spell, dict thresholds):
        """`spell` turns a name into the bytes to be written."""
        self.nodes, self.routes = tree.nodes, tree.routes
        self.classes = [spell(name) for name in schema.classes]
        self.names, self.values, self.thresholds = {}, {}, thresholds
        for number in tree.tested_attributes:
            attribute = schema.attributes[number]
            self.names[number] = spell(attribute.name)
            self.values[number] = [spell(value) for value in ("N/A", *attribute.values)]

    cdef list groups(self, const FlatNode* test):
        """The values in each branch of a test on groups, in declared order."""
        cdef list values = self.values[test.attribute]
        cdef list groups = [[] for _ in range(test.n_children)]
        cdef Py_ssize_t i, branch
        for i in range(len(values)):
            branch = self.routes[test.first_route + NOT_APPLICABLE + i]
            if branch >= 0:
                (<list>groups[branch]).append(values[i])
        return groups
