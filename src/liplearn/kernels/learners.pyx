"""Many online interpolators that take one step together, in one call."""

cimport cython
from cpython.exc cimport PyErr_CheckSignals
from libc.math cimport NAN, fabs
from libc.stdint cimport int64_t

from .envelopes cimport Batch, Touching, search_row
from .slopes cimport Slopes, raise_to_sample
from .tree cimport Layout, Tree
from .walk cimport Probe

import numpy as np

from liplearn import divergence

cdef double DIVERGED = divergence.DIVERGED


cdef inline bint is_tame(const double* values, Py_ssize_t count) noexcept nogil:
    cdef Py_ssize_t entry
    for entry in range(count):
        if not fabs(values[entry]) < DIVERGED:
            return False
    return True


@cython.final
cdef class Learners:
    """One interpolator for each row of `lipschitz`, which has shape (learners, outputs).

    With an `allowance` (λ, one for each output) they follow LACKI from those constants on.
    Without one the constants are fixed, so a sample that moves no envelope is not kept.
    """

    cdef readonly object lipschitz
    cdef double[:, ::1] constants
    cdef list trees
    cdef Py_ssize_t features, outputs
    cdef Py_ssize_t[::1] guesses
    cdef bint adapts
    cdef double[::1] allowance, limits
    cdef int64_t[::1] pairs
    cdef double[::1] point, values, ceiling, floor  # of the learner whose turn it is

    def __cinit__(self, lipschitz, scale, double p, double alpha, double period, allowance):
        self.constants = self.lipschitz = np.array(lipschitz, dtype=np.float64, order="C")
        count, self.outputs = self.lipschitz.shape
        self.features = len(scale)
        self.trees = [Tree(scale, self.outputs, p, alpha, period) for _ in range(count)]
        self.guesses = np.zeros(count, dtype=np.intp)
        self.adapts = allowance is not None
        self.allowance = np.full(self.outputs, allowance if self.adapts else 0, dtype=np.float64)
        self.limits = np.empty(2 * self.outputs)
        self.pairs = np.empty(2 * self.outputs, dtype=np.int64)
        self.point = np.empty(self.features)
        self.values, self.ceiling, self.floor = np.empty((3, self.outputs))

    def sizes(self):
        """How many samples each learner keeps."""
        return [len(tree) for tree in self.trees]

    def step(
        self,
        const double[:, :] X not None,
        const double[:, :] y not None,
        double[:, :] prediction not None,
    ):
        """Predict at each learner's column of X, and then learn its column of y.

        The prediction is 0 before the first sample. It is NaN for a column that has diverged,
        which is not learned. The GIL is kept, since a step takes microseconds.
        """
        cdef Py_ssize_t learner, entry
        self.check(&X.shape[0], self.features)
        self.check(&y.shape[0], self.outputs)
        self.check(&prediction.shape[0], self.outputs)
        for learner in range(X.shape[1]):
            for entry in range(self.features):
                self.point[entry] = X[entry, learner]
            for entry in range(self.outputs):
                self.values[entry] = y[entry, learner]
            self.step_one(learner)
            for entry in range(self.outputs):
                prediction[entry, learner] = (self.ceiling[entry] + self.floor[entry]) / 2

    def replay(self, const double[:, :, :] X not None, const double[:, :, :] y not None):
        """Take a step for each entry of the first axis. Return the ceilings and the floors.

        It suits samples that do not depend on the predictions. Each learner then takes all its
        steps at once, while its tree is in the cache.
        """
        cdef Py_ssize_t learner, step, entry
        self.check(&X.shape[1], self.features)
        self.check(&y.shape[1], self.outputs)
        if X.shape[0] != y.shape[0]:
            raise ValueError("X and y differ in their number of steps.")
        envelopes = np.empty((2, y.shape[0], y.shape[1], y.shape[2]))
        cdef double[:, :, :, ::1] out = envelopes
        for learner in range(X.shape[2]):
            for step in range(X.shape[0]):
                for entry in range(self.features):
                    self.point[entry] = X[step, entry, learner]
                for entry in range(self.outputs):
                    self.values[entry] = y[step, entry, learner]
                self.step_one(learner)
                for entry in range(self.outputs):
                    out[0, step, entry, learner] = self.ceiling[entry]
                    out[1, step, entry, learner] = self.floor[entry]
            PyErr_CheckSignals()
        return envelopes

    cdef int check(self, const Py_ssize_t* shape, Py_ssize_t rows) except -1:
        if shape[0] != rows or shape[1] != len(self.trees):
            raise ValueError(
                f"These learners need the shape ({rows}, {len(self.trees)}), "
                f"and not ({shape[0]}, {shape[1]})."
            )
        return 0

    cdef int step_one(self, Py_ssize_t row) except -1:
        cdef Tree tree = <Tree>self.trees[row]
        cdef const Layout* layout = &tree.layout
        cdef Batch at = Batch(
            &self.point[0], 1, &self.ceiling[0], &self.floor[0], Touching(NULL, NULL), NULL, 0
        )
        cdef const double* y = &self.values[0]
        cdef double* lipschitz = &self.constants[row, 0]
        cdef Probe probe = Probe(layout.metric, NULL, lipschitz, NULL, NULL, NULL)
        cdef bint tame = is_tame(at.queries, self.features) and is_tame(y, self.outputs)
        cdef bint matters = self.adapts or not layout.count, too_steep = False
        cdef double excess
        cdef Py_ssize_t output

        if tame and layout.count:
            search_row(layout, probe, at, 0, &self.guesses[row])
            for output in range(self.outputs):
                matters |= y[output] < at.ceiling[output] or y[output] > at.floor[output]
                excess = max(y[output] - at.ceiling[output], at.floor[output] - y[output])
                too_steep |= excess > self.allowance[output]
        else:
            for output in range(self.outputs):
                at.ceiling[output] = at.floor[output] = 0 if tame else NAN

        if self.adapts and too_steep:
            raise_to_sample(
                layout,
                Slopes(&self.allowance[0], lipschitz, &self.pairs[0], &self.limits[0], 0, 0),
                at.queries,
                y,
                layout.count,
            )
        if tame and matters:
            tree.reserve(layout.count + 1)
            tree.append(at.queries, y, 1)
        return 0
