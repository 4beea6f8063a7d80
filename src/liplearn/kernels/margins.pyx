"""The small steps around a search. In NumPy, each would cost as much as one query."""

from libc.math cimport INFINITY, fabs

from numpy import empty


def widened(
    object[double, ndim=2, mode="c"] queries not None,
    object[double, ndim=2, mode="c"] radii not None,
    object[double, ndim=2, mode="c"] errors not None,
):
    """Each radius plus errors[0], and if that is not 0, plus errors[1] times the box's size.

    `radii` has one row, or one for each query, and one column, or one for each feature.
    """
    cdef Py_ssize_t count = len(queries), features = queries.shape[1], row, axis
    cdef Py_ssize_t rows = len(radii), columns = radii.shape[1]
    if rows not in (1, count) or columns not in (1, features) or errors.shape != (2, features):
        raise ValueError("The shape of radius does not fit the queries.")
    cdef object[double, ndim=2, mode="c"] out = empty((count, features))
    cdef double radius
    for row in range(count):
        for axis in range(features):
            radius = radii[row if rows > 1 else 0, axis if columns > 1 else 0]
            if not 0 <= radius < INFINITY:
                raise ValueError(f"radius must be finite and at least 0, but has {radius:g}.")
            radius += errors[0, axis]
            if radius:
                radius += errors[1, axis] * (fabs(queries[row, axis]) + radius)
            out[row, axis] = radius
    return out


def add_planes(
    object[double, ndim=3, mode="c"] envelopes not None,
    object[double, ndim=2, mode="c"] queries not None,
    object[double, ndim=2, mode="c"] radii,
    object[double, ndim=2, mode="c"] planes not None,
    object[double, ndim=2, mode="c"] slopes not None,
):
    """In place, add planes·query to both envelopes, and move them apart by slopes·radius."""
    cdef Py_ssize_t count = len(queries), features = queries.shape[1], outputs = len(planes)
    cdef Py_ssize_t rows = 0 if radii is None else len(radii), row, output, axis
    cdef double height, spread
    if envelopes.shape != (2, count, outputs) or not (
        planes.shape == slopes.shape == (outputs, features)
    ):
        raise ValueError("The shapes of the queries and the planes do not fit.")
    if radii is not None and (rows not in (1, count) or radii.shape[1] != features):
        raise ValueError("The shape of radius does not fit the queries.")
    for row in range(count):
        for output in range(outputs):
            height = spread = 0
            for axis in range(features):
                height += planes[output, axis] * queries[row, axis]
                if rows:
                    spread += slopes[output, axis] * radii[row if rows > 1 else 0, axis]
            if not fabs(height) + fabs(spread) < 1e307:
                raise ValueError("The slopes times X, or times radius, overflow.")
            envelopes[0, row, output] += height + spread
            envelopes[1, row, output] += height - spread


def to_bounds(
    object[double, ndim=3, mode="c"] envelopes not None,
    object[double, ndim=2, mode="c"] margins not None,
):
    """In place, from the ceiling and the floor to the upper and the lower bound.

    `margins` has a row for each of those, and one for a share of their own sizes.
    """
    cdef Py_ssize_t count = envelopes.shape[1], outputs = margins.shape[1], row, output
    cdef double upper, lower
    if envelopes.shape != (2, count, outputs) or len(margins) != 3:
        raise ValueError("The margins do not fit the envelopes.")
    for row in range(count):
        for output in range(outputs):
            upper, lower = envelopes[0, row, output], envelopes[1, row, output]
            upper += margins[0, output] + margins[2, output] * fabs(upper)
            lower -= margins[1, output] + margins[2, output] * fabs(lower)
            # They can cross by what a refutation forgives.
            envelopes[0, row, output] = max(lower, upper)
            envelopes[1, row, output] = min(lower, upper)
