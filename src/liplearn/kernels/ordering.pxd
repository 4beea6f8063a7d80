from libc.stdint cimport int32_t

from .metrics cimport Metric

cdef struct Points:
    # Blocks of 2**block_bits points, each stored by column. A plain matrix has block_bits = 0.
    const double* values
    Py_ssize_t columns
    int block_bits


cdef inline Py_ssize_t position(Points points, Py_ssize_t point, Py_ssize_t column) noexcept nogil:
    cdef Py_ssize_t block = point >> points.block_bits
    cdef Py_ssize_t lane = point - (block << points.block_bits)
    return ((block * points.columns + column) << points.block_bits) + lane


cdef int order_points(
    Points points, Py_ssize_t count, const Metric* metric, int32_t* order
) except -1 nogil
