"""Many online interpolators that take one step together, in one call."""

cimport cython
from libc.math cimport NAN, fabs
from libc.stdint cimport int64_t

from .envelopes cimport Batch, search_row
from .slopes cimport Slopes, raise_to_sample
from .tree cimport Layout, Tree
from .walk cimport Probe

import numpy as np

cdef double DIVERGED = 1e100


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

    def __cinit__(self, lipschitz, Py_ssize_t features, double p, double alpha, allowance=None):
        self.constants = self.lipschitz = np.array(lipschitz, dtype=np.float64, order="C")
        count, self.outputs = self.lipschitz.shape
        self.features = features
        self.trees = [Tree(np.ones(features), self.outputs, p, alpha) for _ in range(count)]
        self.guesses = np.zeros(count, dtype=np.intp)
        self.adapts = allowance is not None
        self.allowance = np.full(self.outputs, allowance if self.adapts else 0, dtype=np.float64)
        self.limits = np.empty(2 * self.outputs)
        self.pairs = np.empty(2 * self.outputs, dtype=np.int64)

    def sizes(self):
        """How many samples each learner keeps."""
        return [len(tree) for tree in self.trees]

    def step(
        self,
        const double[:, ::1] X not None,
        const double[:, ::1] y not None,
        double[:, :, ::1] out not None,
    ):
        """Write each learner's ceiling and floor at its row of X to `out`, then learn its row of y.

        They are 0 before the first sample. They are NaN for a row that has diverged, which is
        not learned. The GIL is kept, since a step takes microseconds.
        """
        cdef Py_ssize_t row, count = len(self.trees)
        if not (
            X.shape[0] == y.shape[0] == out.shape[1] == count
            and X.shape[1] == self.features
            and y.shape[1] == out.shape[2] == self.outputs
            and out.shape[0] == 2
        ):
            raise ValueError("The shapes of X, y and out do not fit these learners.")
        for row in range(count):
            self.step_one(row, Batch(&X[row, 0], 1, &out[0, row, 0], &out[1, row, 0]), &y[row, 0])

    cdef int step_one(self, Py_ssize_t row, Batch at, const double* y) except -1:
        cdef Tree tree = <Tree>self.trees[row]
        cdef const Layout* layout = &tree.layout
        cdef double* lipschitz = &self.constants[row, 0]
        cdef bint tame = is_tame(at.queries, self.features) and is_tame(y, self.outputs)
        cdef bint matters = self.adapts or not layout.count, too_steep = False
        cdef double excess
        cdef Py_ssize_t output

        if tame and layout.count:
            search_row(
                layout, Probe(layout.metric, NULL, lipschitz, NULL, NULL), at, 0, &self.guesses[row]
            )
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
                Slopes(&self.allowance[0], lipschitz, &self.pairs[0], &self.limits[0], False),
                at.queries,
                y,
                layout.count,
            )
        if tame and matters:
            tree.reserve(layout.count + 1)
            tree.append(at.queries, y, 1)
        return 0
