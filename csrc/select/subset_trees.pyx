"""Tests, on the cases that one fold holds out, C5.0's tree for each of many subsets."""

cimport cython

import numpy as np

from libc.stdint cimport uint16_t, uint32_t, uint8_t

from ..tree.builder cimport TreeBuilder
from ..tree.finishing cimport BLOCK, Finisher
from ..tree.loading cimport Sample
from ..tree.nodes cimport Node
from ..tree.problem cimport Case
from .case_sets cimport CaseSets
from .lone_search cimport LoneSearch
from .offers cimport Offers
from .subtrees cimport Subtree, Subtrees


@cython.final
cdef class SubsetTrees:
    """For one thread at a time, and of no use after a stop or a failure."""

    cdef TreeBuilder builder
    cdef CaseSets sets
    cdef Subtrees subtrees
    cdef const uint32_t[::1] rows
    cdef const float[::1] weights
    cdef const uint32_t[::1] held_rows
    cdef const float[::1] held_weights
    cdef const float[:, ::1] costs
    cdef const uint8_t[::1] is_usable
    cdef const uint8_t[::1] has_unknown
    cdef bint prunes_globally
    cdef object relabel

    def __cinit__(self, TreeBuilder builder, fold):
        self.builder, self.sets = builder, CaseSets()
        self.rows, self.weights = fold.rows, fold.weights
        self.held_rows, self.held_weights = fold.held_rows, fold.held_weights
        self.is_usable, self.has_unknown = fold.is_usable, fold.has_unknown
        self.costs, self.relabel = fold.costs, fold.relabel
        self.prunes_globally, self.sets.most_bytes = fold.prunes_globally, fold.most_bytes
        cdef Py_ssize_t count = self.rows.shape[0]
        cdef Sample sample = Sample(&self.rows[0], &self.weights[0], NULL, count)
        cdef Case* cases
        with nogil:
            cases = builder.load(sample, False, &count)
            self.sets.start(&builder.problem, cases, count, builder.masses)
        # The two sources of a set, and its own division, must fit.
        self.sets.most_stored = max(fold.most_stored, 4 * count)
        search = LoneSearch(self.sets, builder.packed_rows.dataset.n_rows)
        self.subtrees = Subtrees(Offers(search, self.rows))

    @property
    def n_bytes(self):
        """Of what it holds between calls."""
        return self.sets.kept_bytes + self.rows.shape[0] * (sizeof(Case) + 8)

    cdef double loss_on(
        self, Finisher finisher, const uint32_t* rows, const float* weights, Py_ssize_t count
    ) except -1 nogil:
        cdef const uint16_t* truth = self.builder.packed_rows.dataset.labels
        cdef const uint16_t* labels
        cdef Py_ssize_t i, size
        cdef double loss = 0
        while count and not self.subtrees.offers.stop[0]:
            size = min(count, <Py_ssize_t>BLOCK)
            labels = finisher.classify(rows, size)
            for i in range(size):
                if self.costs is None:
                    loss += weights[i] * <float>(labels[i] != truth[rows[i]])
                else:
                    loss += weights[i] * self.costs[labels[i], truth[rows[i]]]
            rows, weights, count = rows + size, weights + size, count - size
        return loss

    cdef double test(self, Finisher finisher, Node* root) except -1 nogil:
        """Finish a tree as learn/trees.py does, and sum its losses."""
        cdef Py_ssize_t n_cases = self.rows.shape[0]
        cdef double errors
        finisher.lay_out(self.builder, root)
        if self.costs is not None:
            with gil:
                self.relabel(finisher.tree, finisher.count)
        elif self.prunes_globally:
            finisher.pruner.start(finisher.count)
            errors = finisher.pruner.errors[0]
            if finisher.tests_any(&self.has_unknown[0]):
                finisher.bind()
                errors = self.loss_on(finisher, &self.rows[0], &self.weights[0], n_cases)
            finisher.pruner.spend(errors, n_cases, self.subtrees.offers.stop)
        finisher.tidy()
        return self.loss_on(
            finisher, &self.held_rows[0], &self.held_weights[0], self.held_rows.shape[0]
        )

    def losses(
        self,
        Finisher finisher,
        const int[::1] members,
        const Py_ssize_t[::1] starts,
        const Py_ssize_t[::1] stops,
        const uint8_t[::1] stop,
    ):
        """Each subset is a slice of `members`, which has attribute numbers in ascending order."""
        cdef double[::1] losses = np.zeros(starts.shape[0])
        cdef int[::1] subset = np.empty(self.is_usable.shape[0], np.intc)
        cdef int[::1] wanted = np.zeros(self.is_usable.shape[0], np.intc)
        cdef Py_ssize_t i, j, size = 0
        cdef Node* root
        with nogil:
            for i in range(starts.shape[0]):
                for j in range(starts[i], stops[i]):
                    wanted[members[j]] = self.is_usable[members[j]]
            for j in range(wanted.shape[0]):
                if wanted[j]:
                    wanted[size], size = j, size + 1
            self.subtrees.offers.start_batch(&wanted[0], size, &stop[0])
            for i in range(starts.shape[0]):
                size = 0
                for j in range(starts[i], stops[i]):
                    subset[size] = members[j]
                    size += self.is_usable[members[j]]
                if self.sets.kept_bytes > self.sets.most_bytes:
                    self.sets.forget(self.builder.masses)
                    self.subtrees.forget()
                root = self.subtrees.build(&subset[0], size)
                if stop[0]:
                    break
                if root.test.n_branches == 0:
                    losses[i] = self.test(finisher, root)
                    continue
                if (<Subtree*>root).loss < 0:
                    (<Subtree*>root).loss = self.test(finisher, root)
                losses[i] = (<Subtree*>root).loss
            self.sets.drop_cases(0)
            self.subtrees.offers.search.drop_all_legacies()
        return losses.base
