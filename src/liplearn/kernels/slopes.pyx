"""The steepest slope (|y − y'| − allowance) / distance between two samples: Definition 13.

Only a sample outside the current envelopes, widened by the allowance, makes a steeper pair. So
each sample walks the tree with those limits, and L rises as steeper pairs turn up. One pass is
enough, because L never falls, and under noise most walks end at the root.
"""

from cpython.exc cimport PyErr_CheckSignals
from libc.float cimport DBL_EPSILON, DBL_MAX
from libc.math cimport fabs

from .lanes cimport dispatched, largest_positive
from .metrics cimport Block, distances, high, low, one_lane, points
from .tree cimport FAN, FAN_BITS, LEAF, Tree, leaf_block, node_block, read_slot, settled_slots
from .walk cimport Probe, Walk, aim, begin, next_leaf

import numpy as np

# Without this share of each term in the numerator, rounding alone lifts L(n) above L*.
cdef double ROUNDING = 2 * DBL_EPSILON
RELATIVE_SLACK = ROUNDING


cdef inline bint only_repeats(
    const Layout* layout, const Probe* probe, Py_ssize_t leaf
) noexcept nogil:
    """Whether the leaf's box is the probe's point."""
    cdef Block box = one_lane(node_block(layout, 0, leaf >> FAN_BITS), leaf % FAN)
    cdef Py_ssize_t axis
    for axis in range(probe.metric.features):
        if probe.metric.scale[axis]:
            if not low(box, axis, 0) == probe.point[axis] == high(box, axis, 0):
                return False
    return True


cdef inline void open_leaf(
    const Layout* layout, Probe* probe, Slopes slopes, Py_ssize_t leaf, int64_t row
) noexcept nogil:
    cdef Block block = leaf_block(layout, leaf)
    cdef double distance[LEAF]
    cdef double slope[LEAF]
    cdef double rise, repeat_slope = DBL_MAX if slopes.count_repeats else 0
    cdef const double* y
    cdef Py_ssize_t output
    cdef int lane
    distances(&probe.metric, points(probe.point, 1, 0), block, LEAF, distance)
    for output in range(layout.outputs):
        y = block.low + (probe.metric.features + output) * LEAF
        for lane in range(LEAF):
            rise = max(probe.ceiling[output] - y[lane], y[lane] - probe.floor[output])
            rise -= ROUNDING * fabs(y[lane])
            slope[lane] = min(rise / distance[lane], DBL_MAX) if distance[lane] else repeat_slope
            slope[lane] = slope[lane] if rise > 0 else 0.0
        lane = largest_positive(slope, LEAF, 0)
        if lane >= 0 and slope[lane] > probe.lipschitz[output]:
            probe.lipschitz[output] = slope[lane]
            slopes.pairs[2 * output] = layout.rows[leaf * LEAF + lane]
            slopes.pairs[2 * output + 1] = row


cdef dispatched walk_tree(
    const Layout* layout, Probe probe, Slopes slopes, int64_t row
) noexcept nogil:
    cdef Walk walk
    begin(&walk, layout)
    cdef Py_ssize_t leaf = next_leaf(&walk, layout, &probe)
    while leaf >= 0:
        if slopes.count_repeats or not only_repeats(layout, &probe, leaf):
            open_leaf(layout, &probe, slopes, leaf, row)
        leaf = next_leaf(&walk, layout, &probe)


cdef void raise_to_sample(
    const Layout* layout, Slopes slopes, const double* point, const double* y, int64_t row
) noexcept nogil:
    """Raise the constants to the steepest slopes between one sample and a tree that has some."""
    cdef Probe probe = Probe(
        layout.metric, NULL, slopes.lipschitz, slopes.limits, slopes.limits + layout.outputs, NULL
    )
    cdef Py_ssize_t output
    cdef double margin
    aim(&probe, layout, point, NULL)
    for output in range(layout.outputs):
        margin = slopes.allowance[output] + ROUNDING * (slopes.allowance[output] + fabs(y[output]))
        probe.ceiling[output] = y[output] - margin
        probe.floor[output] = DBL_MAX if slopes.only_downhill else y[output] + margin
    walk_tree(layout, probe, slopes, row)


def steepest(
    Tree tree not None,
    const double[::1] allowance not None,
    const double[::1] lipschitz not None,
    Py_ssize_t first_row,
    bint count_repeats,
):
    """See `Envelopes.steepest`."""
    cdef const Layout* layout = &tree.layout
    if not allowance.shape[0] == lipschitz.shape[0] == layout.outputs or first_row < 0:
        raise ValueError("The arguments do not fit this tree.")
    constants, pairs = np.array(lipschitz), np.zeros((layout.outputs, 2), dtype=np.int64)
    cdef double[::1] constant_view = constants
    cdef int64_t[:, ::1] pair_view = pairs
    cdef double[::1] scratch = np.empty(layout.columns + 2 * layout.outputs)
    cdef double* sample = &scratch[0]
    cdef Slopes slopes = Slopes(
        &allowance[0],
        &constant_view[0],
        &pair_view[0, 0],
        limits=sample + layout.columns,
        count_repeats=count_repeats,
        only_downhill=first_row == 0,
    )
    cdef Py_ssize_t slot, start = settled_slots(first_row, layout.count)
    # Often enough for Ctrl-C, even if every walk opens every leaf.
    cdef Py_ssize_t stretch = 1 + 1_000_000_000 // (1 + layout.count * layout.columns)
    while start < layout.count:
        with nogil:
            for slot in range(start, min(start + stretch, layout.count)):
                if layout.rows[slot] >= first_row:
                    read_slot(layout, slot, sample)
                    raise_to_sample(
                        layout, slopes, sample, sample + layout.metric.features, layout.rows[slot]
                    )
        PyErr_CheckSignals()
        if count_repeats and DBL_MAX in constants.tolist():
            break  # nothing is steeper, and many repeats would take quadratic time
        start += stretch
    return constants, pairs
