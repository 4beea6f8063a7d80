"""The distance ‖scale · (x − s)‖_p ** alpha, lane by lane, from points to points or boxes.

Distances come from differences, never from dot products, and a box is never further away than a
point inside it.

The source may be a box around each point, with radii r. Each |xⱼ − sⱼ| then becomes
max(|xⱼ − sⱼ| + rⱼ, 0): the distance from the box's furthest point, or with −r from its nearest.
"""

from libc.math cimport INFINITY, fabs, sqrt

from .lanes cimport power

cdef enum:
    MAX_WIDTH = 32

cdef enum Norm:
    MANHATTAN
    EUCLIDEAN
    CHEBYSHEV
    MINKOWSKI  # any p; also p = 2 where squares would overflow or vanish

cdef enum Gaps:
    # Distances are compiled once for each, so that the usual cases do not pay for the others.
    PLAIN
    OUTWARD  # with radii, none of which is negative, and no period
    UNSCALED  # likewise, and every scale is 1
    GENERAL

cdef struct Metric:
    Norm norm
    double p
    double alpha
    const double* scale
    Py_ssize_t features
    double period  # of every axis, or infinity. All points lie within one period.
    bint has_radii  # the source's
    bint is_outward
    bint is_unscaled

cdef struct Block:
    # Boxes, or points. After inlining, all but the pointers are compile-time constants.
    const double* low
    const double* high
    int stride  # from one column to the next
    int step  # from one lane to the next: 1, or 0 if all lanes see the same box
    bint is_points


cdef inline Metric make_metric(
    const double* scale, Py_ssize_t features, double p, double alpha, double period
) noexcept nogil:
    cdef Norm norm = (
        CHEBYSHEV if features == 1 or p == INFINITY
        else MANHATTAN if p == 1
        else EUCLIDEAN if p == 2
        else MINKOWSKI
    )
    return Metric(norm, p, alpha, scale, features, period, False, False, False)


cdef inline Block points(const double* values, int stride, int step) noexcept nogil:
    return Block(values, values, stride, step, True)


cdef inline Block around(
    const double* centres, const double* radii, int stride, int step
) noexcept nogil:
    """A source, whose radii stand in the place of the upper corners."""
    return Block(centres, radii, stride, step, True)


cdef inline Block one_lane(Block block, int lane) noexcept nogil:
    return Block(block.low + lane, block.high + lane, block.stride, 0, block.is_points)


cdef inline double low(Block block, Py_ssize_t column, int lane) noexcept nogil:
    return block.low[column * block.stride + lane * block.step]


cdef inline double high(Block block, Py_ssize_t column, int lane) noexcept nogil:
    return block.high[column * block.stride + lane * block.step]


cdef inline void guard_squares(Metric* metric, const double* point) noexcept nogil:
    """Leave the Euclidean fast path if a difference with this point may not square safely."""
    cdef Py_ssize_t axis
    cdef double size
    if metric.norm == EUCLIDEAN:
        for axis in range(metric.features):
            size = fabs(point[axis] * metric.scale[axis])
            if size > 1e130 or 0 < size < 1e-130:
                metric.norm = MINKOWSKI


cdef inline double gap(
    const Metric* metric, Block source, Block block, Py_ssize_t axis, int lane, Gaps gaps
) noexcept nogil:
    """The scaled difference along one axis, up to its sign."""
    cdef double coordinate = low(source, axis, lane), nearest = low(block, axis, lane)
    if not block.is_points:
        nearest = min(max(coordinate, nearest), high(block, axis, lane))
    if gaps == PLAIN:
        return (coordinate - nearest) * metric.scale[axis]
    if gaps == UNSCALED:
        return fabs(coordinate - nearest) + high(source, axis, lane)
    if gaps == OUTWARD:
        return (fabs(coordinate - nearest) + high(source, axis, lane)) * metric.scale[axis]
    cdef double size = fabs(coordinate - nearest), furthest = size
    if not block.is_points:
        furthest = max(coordinate - low(block, axis, lane), high(block, axis, lane) - coordinate)
    size = min(size, metric.period - furthest) + metric.has_radii * high(source, axis, lane)
    return max(size, 0.0) * metric.scale[axis]


cdef inline void norms(
    const Metric* metric, Block source, Block block, int width, double* out, Gaps gaps
) noexcept nogil:
    cdef double total[MAX_WIDTH]
    cdef double side
    cdef Py_ssize_t axis
    cdef int lane
    for lane in range(width):
        total[lane] = 0

    if metric.norm == MANHATTAN:
        for axis in range(metric.features):
            for lane in range(width):
                total[lane] += fabs(gap(metric, source, block, axis, lane, gaps))
    elif metric.norm == EUCLIDEAN:
        for axis in range(metric.features):
            for lane in range(width):
                side = gap(metric, source, block, axis, lane, gaps)
                total[lane] += side * side
        for lane in range(width):
            out[lane] = sqrt(total[lane])
        return
    else:
        for axis in range(metric.features):
            for lane in range(width):
                total[lane] = max(total[lane], fabs(gap(metric, source, block, axis, lane, gaps)))
    for lane in range(width):
        out[lane] = total[lane]

    if metric.norm == MINKOWSKI and gaps != OUTWARD and gaps != UNSCALED:
        # In units of the largest gap, no power overflows and no sum vanishes.
        for lane in range(width):
            total[lane] = 0
        for axis in range(metric.features):
            for lane in range(width):
                side = fabs(gap(metric, source, block, axis, lane, gaps))
                total[lane] += power(side / out[lane] if side > 0 else 0.0, metric.p)
        for lane in range(width):
            out[lane] *= power(total[lane], 1 / metric.p)


cdef inline void distances(
    const Metric* metric, Block source, Block block, int width, double* out
) noexcept nogil:
    cdef int lane
    if not metric.has_radii and metric.period == INFINITY:
        norms(metric, source, block, width, out, PLAIN)
    elif metric.has_radii and metric.is_outward and metric.norm != MINKOWSKI:
        if metric.is_unscaled:
            norms(metric, source, block, width, out, UNSCALED)
        else:
            norms(metric, source, block, width, out, OUTWARD)
    else:
        norms(metric, source, block, width, out, GENERAL)
    if metric.alpha == 0.5:
        for lane in range(width):
            out[lane] = sqrt(out[lane])
    elif metric.alpha != 1:
        for lane in range(width):
            out[lane] = power(out[lane], metric.alpha)
