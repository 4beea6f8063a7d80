from libc.stdint cimport int64_t

from .tree cimport Layout
from .walk cimport Probe

cdef struct Touching:
    # The rows that attain the envelopes, laid out as those are. NULL if they are not asked for.
    int64_t* ceiling
    int64_t* floor

cdef struct Batch:
    const double* queries
    Py_ssize_t count
    double* ceiling
    double* floor
    Touching touching
    const double* radii
    Py_ssize_t radii_step  # from one query's radii to the next's: 0 if all share them


cdef Py_ssize_t search_row(
    const Layout* layout, Probe probe, Batch batch, Py_ssize_t row, Py_ssize_t* guess
) noexcept nogil
