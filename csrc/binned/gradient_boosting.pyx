"""Gradient boosting of the log loss. Each tree has a score for every class in each leaf."""

cimport cython

import numpy as np

from libc.math cimport log, sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint8_t

from .draws cimport draw, draw_fraction
from .grower cimport Grower, Node
from .histograms cimport BinnedCases
from .softmax cimport softmax
from .tree_list cimport TreeList
from .walking cimport BLOCK, add_tree


cdef float LONGEST_STEP = 4  # Newton's method overshoots where a probability is near 0 or 1
cdef float SIGNS[2]
SIGNS[:] = [-1, 1]


@cython.final
cdef class Booster:
    """The state of the cases. Those that are held out have no weight here."""

    cdef BinnedCases table
    cdef const uint16_t[::1] labels
    cdef public const float[::1] weights
    cdef float[:, ::1] scores
    cdef float[:, ::1] shares
    cdef readonly float[::1] needs  # in proportion to which cases are sampled
    cdef int n_classes

    def __cinit__(self, BinnedCases table, labels, weights, priors):
        self.table, self.labels, self.weights = table, labels, weights
        self.n_classes = len(priors)
        self.scores = np.tile(priors.astype(np.float32), (len(labels), 1))
        self.shares = np.empty((len(labels), self.n_classes), np.float32)
        self.needs = np.empty(len(labels), np.float32)

    def update(self, list lists, Py_ssize_t start, Py_ssize_t stop):
        """Adds the last tree of each list to some cases' scores."""
        cdef Py_ssize_t block, first, row, n_blocks = (stop - start + BLOCK - 1) // BLOCK
        cdef TreeList trees
        cdef float wrong
        cdef int count
        for trees in lists:
            with nogil:
                for block in range(n_blocks):
                    first = start + block * BLOCK
                    add_tree(
                        trees.trees,
                        trees.last_root,
                        trees.n_nodes - trees.last_root,
                        &self.table.bins[0, first],
                        self.table.bins.shape[1],
                        min(<Py_ssize_t>BLOCK, stop - first),
                        &self.scores[first, 0],
                        self.n_classes,
                    )
        with nogil:
            for block in range(n_blocks):
                first = start + block * BLOCK
                count = min(<Py_ssize_t>BLOCK, stop - first)
                if self.n_classes == 2:
                    softmax(&self.scores[first, 0], &self.shares[first, 0], count, 2)
                else:
                    softmax(&self.scores[first, 0], &self.shares[first, 0], count, self.n_classes)
                for row in range(first, first + count):
                    wrong = max(1 - self.shares[row, self.labels[row]], <float>1e-7)
                    self.needs[row] = self.weights[row] * sqrtf(wrong)

    def loss(self, const uint32_t[::1] rows, const float[::1] weights):
        """The weights are by row."""
        cdef double total = 0
        cdef Py_ssize_t case, row
        with nogil:
            for case in range(rows.shape[0]):
                row = rows[case]
                total -= weights[row] * log(self.shares[row, self.labels[row]] + 1e-6)
        return total

    def grow(
        self,
        TreeList trees,
        Grower grower,
        float sampling,
        float largest_chance,
        float rate,
        float ridge,
        const uint8_t[::1] stop,
    ):
        """Adds a tree. A case's chance of being in its sample is `sampling` times its need.

        Its weight then makes up for being less than the largest chance.
        """
        cdef int n_outputs = 4 * grower.cases.width - 1
        cdef float[:, ::1] scratch = np.empty((self.n_classes, 2 + n_outputs), np.float32)
        cdef float* sums = &scratch[0, 0]
        cdef float* sketch = sums + 2 * self.n_classes
        cdef Py_ssize_t place, row, count = 0
        cdef float chance
        cdef const Node* node
        with nogil:
            for place in range(self.n_classes * n_outputs):
                sketch[place] = SIGNS[draw(&grower.state) & 1] / sqrtf(n_outputs)
            for row in range(self.needs.shape[0]):
                chance = min(sampling * self.needs[row], largest_chance)
                grower.cases.rows[count] = row
                count += draw_fraction(&grower.state) < chance
            grower.cases.count = count
            for place in range(count):
                row = grower.cases.rows[place]
                self.describe(
                    row,
                    self.sampled_weight(row, sampling / largest_chance),
                    sketch,
                    n_outputs,
                    <float*>(grower.cases.statistics + place * grower.cases.width),
                )
            grower.grow(&stop[0])
            trees.start_tree(grower.n_nodes, (grower.n_nodes + 1) // 2 * self.n_classes)
            for place in range(grower.n_nodes):
                node = grower.nodes + grower.breadth_first[place]
                self.add_node(trees, grower, node, sampling / largest_chance, rate, ridge, sums)

    cdef inline float sampled_weight(self, Py_ssize_t row, float sampling) noexcept nogil:
        return self.weights[row] / min(sampling * self.needs[row], <float>1)

    cdef inline void describe(
        self, Py_ssize_t row, float weight, const float* sketch, int n_outputs, float* statistic
    ) noexcept nogil:
        """Its curvature and gradients. Too many of those are projected at random (SketchBoost)."""
        cdef const float* shares = &self.shares[row, 0]
        cdef int label, output, truth = self.labels[row]
        cdef float gradient, curvature = 0
        for output in range(n_outputs):
            statistic[1 + output] = 0
        for label in range(self.n_classes == 2, self.n_classes):
            gradient = weight * ((label == truth) - shares[label])
            curvature += shares[label] * (1 - shares[label])
            if self.n_classes == 2:
                statistic[1] = gradient
            elif self.n_classes <= n_outputs:
                statistic[1 + label] = gradient
            else:
                for output in range(n_outputs):
                    statistic[1 + output] += gradient * sketch[label * n_outputs + output]
        statistic[0] = weight * max(curvature, <float>1e-6)

    cdef void add_node(
        self,
        TreeList trees,
        Grower grower,
        const Node* node,
        float sampling,
        float rate,
        float ridge,
        float* gradients,
    ) noexcept nogil:
        cdef float* curvatures = gradients + self.n_classes
        cdef float weight, step, total = 0
        cdef const float* shares
        cdef uint32_t row
        cdef int label
        if node.first_child:
            trees.add_node(node, 0)
            return
        for label in range(2 * self.n_classes):
            gradients[label] = 0
        for row in grower.cases.rows[node.start:node.start + node.count]:
            weight, shares = self.sampled_weight(row, sampling), &self.shares[row, 0]
            total += weight
            gradients[self.labels[row]] += weight
            for label in range(self.n_classes):
                gradients[label] -= weight * shares[label]
                curvatures[label] += weight * shares[label] * (1 - shares[label])
        trees.add_node(node, total)
        for label in range(self.n_classes == 2, self.n_classes):
            step = gradients[label] / (curvatures[label] + ridge)
            trees.add_score(label, rate * min(max(step, -LONGEST_STEP), LONGEST_STEP))
