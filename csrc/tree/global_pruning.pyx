"""Cost-complexity pruning: removes the subtrees that cost the fewest errors per leaf, until a
budget of extra training errors is spent."""

cimport cython

import numpy as np

from libc.math cimport INFINITY, sqrt

from ..core.flat_tree cimport LEAF
from ..core.intrinsics cimport load_atomically


@cython.final
cdef class GlobalPruner:
    def __cinit__(self, FlatNode[::1] nodes, const float[:, ::1] frequencies):
        cdef Py_ssize_t count = nodes.shape[0]
        self.nodes, self.frequencies = nodes, frequencies
        self.errors = np.empty(count, np.float32)
        self.least_price = np.empty(count)
        self.leaves, self.chosen, self.chosen_before = np.empty((3, count), np.int32)
        self.start(count)

    cdef void start(self, Py_ssize_t count) noexcept nogil:
        """On the tree that the first so many nodes now hold."""
        cdef Py_ssize_t node
        for node in range(count - 1, -1, -1):
            self.total_up(node)

    @property
    def leaf_errors(self):
        return self.errors[0]

    cdef float own_errors(self, Py_ssize_t node) noexcept nogil:
        return self.nodes[node].weight - self.frequencies[node, self.nodes[node].label]

    cdef float extra_errors(self, Py_ssize_t node) noexcept nogil:
        return self.own_errors(node) - self.errors[node]

    cdef double price(self, Py_ssize_t node) noexcept nogil:
        return self.extra_errors(node) / (self.leaves[node] - 1.0)

    cdef void total_up(self, Py_ssize_t node) noexcept nogil:
        cdef const FlatNode* flat = &self.nodes[node]
        cdef Py_ssize_t child
        cdef double least = INFINITY
        self.leaves[node] = flat.kind == LEAF and flat.weight > 1e-3
        self.errors[node] = self.own_errors(node) if self.leaves[node] else 0
        for child in range(flat.first_child, flat.first_child + flat.n_children):
            self.errors[node] += self.errors[child]
            self.leaves[node] += self.leaves[child]
            if self.nodes[child].weight > 0.1:
                least = min(least, self.least_price[child])
        if flat.kind != LEAF and self.price(node) < least:
            least = self.price(node)
        self.least_price[node] = least

    cdef Py_ssize_t choose(self, double budget) noexcept nogil:
        """List the cheapest affordable tests, visiting children first, and count them."""
        cdef float lowest = 1e38  # single, which decides how C5.0 treats equal prices
        cdef Py_ssize_t count = 0, node = 0, child = self.nodes[0].first_child
        cdef const FlatNode* flat
        cdef bint affordable
        self.chosen_before[0] = 0
        while node >= 0:
            flat = &self.nodes[node]
            if child < flat.first_child + flat.n_children:
                if self.nodes[child].weight > 0.1 and self.least_price[child] <= lowest:
                    self.chosen_before[child] = count
                    node, child = child, self.nodes[child].first_child
                else:
                    child += 1
                continue
            affordable = flat.kind != LEAF and self.extra_errors(node) <= budget
            if affordable and self.price(node) <= lowest:
                if self.price(node) < lowest:
                    lowest, count = self.price(node), 0
                    self.forget_ancestors(node)
                else:
                    count = self.chosen_before[node]
                self.chosen[count] = node
                count += 1
            node, child = flat.parent, node + 1
        return count

    cdef void forget_ancestors(self, Py_ssize_t node) noexcept nogil:
        node = self.nodes[node].parent
        while node >= 0 and self.chosen_before[node]:
            self.chosen_before[node] = 0
            node = self.nodes[node].parent

    cdef void spend(self, double errors, Py_ssize_t n_cases, const uint8_t* stop) noexcept nogil:
        cdef Py_ssize_t i, node, count
        cdef double cost, budget = sqrt(max(0.0, errors * (1 - errors / n_cases)))
        while budget > 0 and not load_atomically(stop):
            count = self.choose(budget)
            cost = 0
            for i in range(count):
                cost += self.extra_errors(self.chosen[i])
            if count == 0 or cost > budget:
                break
            budget -= cost
            for i in range(count):
                node = self.chosen[i]
                self.nodes[node].kind, self.nodes[node].n_children = LEAF, 0
                while node >= 0:
                    self.total_up(node)
                    node = self.nodes[node].parent

    def prune(self, double errors, Py_ssize_t n_cases, const uint8_t[::1] stop):
        """Spend up to one standard error of the training errors on turning tests into leaves, in
        place. Their descendants stay behind, unreachable."""
        with nogil:
            self.spend(errors, n_cases, &stop[0])
