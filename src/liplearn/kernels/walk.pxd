"""The walk over a tree that all searches share.

No sample in a box can bring the ceiling below `least y + L · distance(point, box)`, and likewise
for the floor. A walk yields the boxes that could still move either envelope of any output,
most promising first. The caller tightens the envelopes or raises L between steps, and the walk
takes that into account at once.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint64_t

from .lanes cimport largest_positive
from .metrics cimport Block, Metric, around, distances, guard_squares, high, low
from .tree cimport FAN, FAN_BITS, MAX_LEVELS, Layout, node_block, root_level

cdef struct Probe:
    # A point, and what is known at it, with one entry an output.
    Metric metric
    const double* point
    double* lipschitz
    double* ceiling
    double* floor
    const double* radius

cdef struct Walk:
    double distance[MAX_LEVELS][FAN]  # to the children of each node on the path from the root
    uint64_t visited[MAX_LEVELS]
    Py_ssize_t node
    int level
    int root


cdef inline void aim(
    Probe* probe, const Layout* layout, const double* point, const double* radius
) noexcept nogil:
    """`radius` counts only if the metric `has_radii`."""
    probe.point, probe.radius = point, point
    probe.metric.norm = layout.metric.norm
    guard_squares(&probe.metric, point)
    if probe.metric.has_radii:
        probe.radius = radius
        guard_squares(&probe.metric, radius)


cdef inline Block band(
    const double* floor, const double* ceiling, int stride, int step
) noexcept nogil:
    """Envelopes, as a block whose columns are the outputs."""
    return Block(floor, ceiling, stride, step, False)


cdef inline void gains(
    const Layout* layout,
    const double* lipschitz,
    Block known,
    Block boxes,
    const double* distance,
    int width,
    double* gain,
) noexcept nogil:
    """The most by which a sample in each box could move any envelope."""
    cdef Py_ssize_t output, column
    cdef double reach
    cdef int lane
    for lane in range(width):
        gain[lane] = -INFINITY
    for output in range(layout.outputs):
        column = layout.metric.features + output
        for lane in range(width):
            reach = lipschitz[output] * distance[lane]
            gain[lane] = max(
                gain[lane],
                high(known, output, lane) - (low(boxes, column, lane) + reach),
                (high(boxes, column, lane) - reach) - low(known, output, lane),
            )


cdef inline void begin(Walk* walk, const Layout* layout) noexcept nogil:
    walk.root = walk.level = root_level(layout.count)
    walk.node = 0
    walk.visited[walk.level] = 0


cdef inline int next_child(Walk* walk, const Layout* layout, const Probe* probe) noexcept nogil:
    """The lane of the next child worth a look, climbing to its node if need be; or -1."""
    cdef Block node, known = band(probe.floor, probe.ceiling, 1, 0)
    cdef double gain[FAN]
    cdef double* distance
    cdef int lane
    while walk.level <= walk.root:
        node, distance = node_block(layout, walk.level, walk.node), walk.distance[walk.level]
        if not walk.visited[walk.level]:
            distances(&probe.metric, around(probe.point, probe.radius, 1, 0), node, FAN, distance)
        gains(layout, probe.lipschitz, known, node, distance, FAN, gain)
        lane = largest_positive(gain, FAN, walk.visited[walk.level])
        if lane >= 0:
            walk.visited[walk.level] |= 1 << lane
            return lane
        walk.level += 1
        walk.node >>= FAN_BITS
    return -1


cdef inline Py_ssize_t enter(Walk* walk, int lane) noexcept nogil:
    """Return the child if it is a leaf. Otherwise go down into it, and return -1."""
    cdef Py_ssize_t child = walk.node * FAN + lane
    if walk.level == 0:
        return child
    walk.level -= 1
    walk.node = child
    walk.visited[walk.level] = 0
    return -1


cdef inline Py_ssize_t next_leaf(
    Walk* walk, const Layout* layout, const Probe* probe
) noexcept nogil:
    """The next leaf worth opening, or -1."""
    cdef Py_ssize_t leaf = -1
    cdef int lane
    while leaf < 0:
        lane = next_child(walk, layout, probe)
        if lane < 0:
            break
        leaf = enter(walk, lane)
    return leaf
