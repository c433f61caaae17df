"""Gradient boosting of the log loss. Each tree has a score for every class in each leaf."""

cimport cython

import numpy as np

from libc.math cimport sqrtf
from libc.stdint cimport uint16_t, uint32_t, uint64_t, uint8_t

from ..core.intrinsics cimport Quad, make_quad
from .draws cimport draw, draw_fraction
from .grower cimport Grower, Node
from .histograms cimport BinnedCases
from .softmax cimport softmax
from .statistics cimport spread
from .tree_list cimport TreeList
from .walking cimport BLOCK, add_tree


cdef float LONGEST_STEP = 4  # Newton's method overshoots where a probability is near 0 or 1
cdef float LEAST_CURVATURE = 1e-6


@cython.final
cdef class Booster:
    """Holds the cases' scores, and grows each tree on a sample of the cases."""

    cdef BinnedCases table
    cdef Grower grower
    cdef readonly TreeList trees
    cdef const uint16_t[::1] labels
    cdef float[:, ::1] scores
    cdef float[:, ::1] shares  # of the sampled cases
    cdef uint32_t[::1] places  # by row, in the sample
    cdef float[:, ::1] outputs  # for each class: the statistic of a gradient of 1
    cdef float[::1] sums
    cdef int n_classes

    def __cinit__(self, BinnedCases table, Grower grower, labels, biases):
        self.table, self.grower, self.labels, self.trees = table, grower, labels, TreeList()
        self.n_classes = len(biases)
        self.scores = np.tile(biases.astype(np.float32), (len(labels), 1))
        self.shares = np.empty((len(labels), self.n_classes), np.float32)
        self.places = np.empty(len(labels), np.uint32)
        self.sums = np.empty(2 * self.n_classes, np.float32)
        outputs = np.eye(self.n_classes, 4 * grower.cases.width, 1, np.float32)
        outputs[0] *= self.n_classes != 2  # its gradient only mirrors the other's
        self.outputs = outputs

    def add_last_tree(self, Py_ssize_t start, Py_ssize_t stop):
        """To some cases' scores."""
        cdef TreeList trees = self.trees
        with nogil:
            while start < stop:
                add_tree(
                    trees.trees,
                    trees.last_root,
                    trees.n_nodes - trees.last_root,
                    &self.table.bins[0, start],
                    self.table.bins.shape[1],
                    min(<Py_ssize_t>BLOCK, stop - start),
                    &self.scores[start, 0],
                    self.n_classes,
                )
                start += BLOCK

    def fill_shares_of_truth(self, float[::1] found, Py_ssize_t start, Py_ssize_t stop):
        """Some cases' probabilities of their own classes."""
        cdef float[:, ::1] shares = np.empty((min(BLOCK, stop - start), self.n_classes), np.float32)
        cdef Py_ssize_t case, count
        with nogil:
            while start < stop:
                count = min(<Py_ssize_t>BLOCK, stop - start)
                softmax(&self.scores[start, 0], &shares[0, 0], count, self.n_classes)
                for case in range(count):
                    found[start + case] = shares[case, self.labels[start + case]]
                start += count

    def grow(
        self,
        const float[::1] chances,
        const float[::1] weights,
        float rate,
        const uint8_t[::1] stop,
    ):
        """Adds a tree. Each case has a chance of being in its sample, and a weight if it is."""
        cdef Grower grower = self.grower
        cdef Py_ssize_t place
        cdef const Node* node
        with nogil:
            if self.n_classes >= 4 * grower.cases.width:
                self.draw_sketch()
            self.draw_sample(chances, weights)
            grower.grow(&stop[0])
            self.trees.start_tree(grower.n_nodes, (grower.n_nodes + 1) // 2 * self.n_classes)
            for place in range(grower.n_nodes):
                node = grower.nodes + grower.breadth_first[place]
                if node.first_child:
                    self.trees.add_node(node, 0)
                else:
                    self.add_leaf(node, &weights[0], rate)

    cdef void draw_sketch(self) noexcept nogil:
        """Projects the gradients of many classes onto a few outputs, at random (SketchBoost)."""
        cdef int label, output, n_outputs = self.outputs.shape[1] - 1
        cdef float size = 1 / sqrtf(n_outputs)
        for label in range(self.n_classes):
            for output in range(1, n_outputs + 1):
                self.outputs[label, output] = size if draw(&self.grower.state) & 1 else -size

    cdef void draw_sample(self, const float[::1] chances, const float[::1] weights) noexcept nogil:
        cdef uint32_t* rows = self.grower.cases.rows
        cdef Py_ssize_t row, place, end, label, start = 0, count = 0, n_classes = self.n_classes
        cdef uint64_t state = draw(&self.grower.state)
        cdef float* shares = &self.shares[0, 0]
        cdef const float* scores = &self.scores[0, 0]
        for row in range(chances.shape[0]):
            rows[count] = row
            count += draw_fraction(&state) < chances[row]
        self.grower.cases.count = count
        while start < count:
            end = min(start + BLOCK, count)
            for place in range(start, end):
                row = rows[place]
                self.places[row] = place
                if n_classes == 2:
                    shares[2 * place], shares[2 * place + 1] = scores[2 * row], scores[2 * row + 1]
                else:
                    for label in range(n_classes):
                        shares[place * n_classes + label] = scores[row * n_classes + label]
            softmax(&self.shares[start, 0], &self.shares[start, 0], end - start, n_classes)
            if n_classes == 2:
                self.describe(start, end, &weights[0], 2, 1)
            elif self.grower.cases.width == 1:
                self.describe(start, end, &weights[0], n_classes, 1)
            else:
                self.describe(start, end, &weights[0], n_classes, 2)
            start = end

    cdef inline void describe(
        self, Py_ssize_t start, Py_ssize_t end, const float* weights, int n_classes, int width
    ) noexcept nogil:
        """Fills in some sampled cases' curvatures and gradients."""
        cdef const Quad* outputs = <const Quad*>&self.outputs[0, 0]
        cdef Quad* statistics = self.grower.cases.statistics
        cdef const uint32_t* rows = self.grower.cases.rows
        cdef const uint16_t* labels = &self.labels[0]
        cdef const float* shares = &self.shares[start, 0]
        cdef Py_ssize_t place
        cdef Quad[2] sums
        cdef int label, i
        cdef float curvature
        for place in range(start, end):
            curvature = 0
            for i in range(width):
                sums[i] = outputs[labels[rows[place]] * width + i]
            for label in range(n_classes == 2, n_classes):
                curvature += shares[label] * (<float>1 - shares[label])
                for i in range(width):
                    sums[i] -= spread(shares[label]) * outputs[label * width + i]
            sums[0] += make_quad(max(curvature, LEAST_CURVATURE), 0, 0, 0)
            for i in range(width):
                statistics[place * width + i] = spread(weights[rows[place]]) * sums[i]
            shares += n_classes

    cdef void add_leaf(self, const Node* node, const float* weights, float rate) noexcept nogil:
        """Its score for each class is a Newton step."""
        cdef int label, n_classes = self.n_classes
        cdef float* gradients = &self.sums[0]
        cdef float* curvatures = gradients + n_classes
        cdef float weight, step, total = 0, gradient = 0, curvature = 0
        cdef const float* shares
        cdef uint32_t row
        self.sums[:] = 0
        for row in self.grower.cases.rows[node.start:node.start + node.count]:
            weight, shares = weights[row], &self.shares[self.places[row], 0]
            total += weight
            if n_classes == 2:
                gradient += weight * (self.labels[row] - shares[1])
                curvature += weight * shares[0] * shares[1]
                continue
            gradients[self.labels[row]] += weight
            for label in range(n_classes):
                gradients[label] -= weight * shares[label]
                curvatures[label] += weight * shares[label] * (<float>1 - shares[label])
        self.trees.add_node(node, total)
        for label in range(n_classes == 2, n_classes):
            step = (gradient + gradients[label]) / (
                curvature + curvatures[label] + self.grower.criterion.ridge
            )
            self.trees.add_score(label, rate * min(max(step, -LONGEST_STEP), LONGEST_STEP))
