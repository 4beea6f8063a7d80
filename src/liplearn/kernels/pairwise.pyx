"""The searches' own distance, between every pair of two sets of points."""

from libc.string cimport memcpy

from .lanes cimport dispatched
from .metrics cimport MAX_WIDTH, Metric, distances, guard_squares, make_metric, points

from numpy import empty, zeros


cdef dispatched fill(
    Metric metric, const double[:, ::1] A, const double[:, ::1] B, double* block, double* out
) noexcept nogil:
    cdef double distance[MAX_WIDTH]
    cdef Py_ssize_t start = 0, width, row, axis
    while start < B.shape[0]:
        width = min(B.shape[0] - start, MAX_WIDTH)
        for axis in range(metric.features):
            for row in range(width):
                block[axis * MAX_WIDTH + row] = B[start + row, axis]
        for row in range(A.shape[0]):
            distances(
                &metric, points(&A[row, 0], 1, 0), points(block, MAX_WIDTH, 1), MAX_WIDTH, distance
            )
            memcpy(out + row * B.shape[0] + start, distance, width * sizeof(double))
        start += width


def pairwise(
    const double[:, ::1] A not None,
    const double[:, ::1] B not None,
    const double[::1] scale not None,
    double p,
    double alpha,
    double period,
):
    if not A.shape[1] == B.shape[1] == scale.shape[0]:
        raise ValueError(f"The points must have {scale.shape[0]} features.")
    cdef Metric metric = make_metric(&scale[0], scale.shape[0], p, alpha, period)
    cdef Py_ssize_t row
    for row in range(A.shape[0]):
        guard_squares(&metric, &A[row, 0])
    for row in range(B.shape[0]):
        guard_squares(&metric, &B[row, 0])
    result = empty((A.shape[0], B.shape[0]))
    cdef double[:, ::1] out = result
    cdef double[::1] block = zeros(scale.shape[0] * MAX_WIDTH)
    fill(metric, A, B, &block[0], &out[0, 0])
    return result
