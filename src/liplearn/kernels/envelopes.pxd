from .tree cimport Layout
from .walk cimport Probe

cdef struct Batch:
    const double* queries
    Py_ssize_t count
    double* ceiling
    double* floor


cdef Py_ssize_t search_row(
    const Layout* layout, Probe probe, Batch batch, Py_ssize_t row, Py_ssize_t* guess
) noexcept nogil
