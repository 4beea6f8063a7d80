from libc.stdint cimport int32_t

from .metrics cimport Block, Metric, low, points

cdef enum:
    LEAF_BITS = 5
    LEAF = 32
    FAN_BITS = 4
    FAN = 16
    MAX_LEVELS = 8
    MAX_ROWS = 2000000000  # rows are numbered in 32 bits

cdef struct Layout:
    Metric metric
    Py_ssize_t count
    Py_ssize_t outputs
    Py_ssize_t columns
    double* leaves
    double* nodes[MAX_LEVELS]
    int32_t* rows


cdef class Tree:
    cdef Layout layout
    cdef Py_ssize_t capacity
    cdef object memory
    cdef double[::1] scale

    cdef int reserve(self, Py_ssize_t count) except -1
    cdef int append(self, const double* X, const double* y, Py_ssize_t count) except -1 nogil
    cdef int reorder(self, Py_ssize_t start) except -1 nogil
    cdef void measure_boxes(self, Py_ssize_t start) noexcept nogil


cdef int require_finite(
    const double* values, Py_ssize_t rows, Py_ssize_t columns, const double* scale, str name
) except -1


cdef inline Block leaf_block(const Layout* layout, Py_ssize_t leaf) noexcept nogil:
    return points(layout.leaves + leaf * layout.columns * LEAF, LEAF, 1)


cdef inline Block node_block(const Layout* layout, int level, Py_ssize_t node) noexcept nogil:
    cdef const double* corners = layout.nodes[level] + node * layout.columns * 2 * FAN
    return Block(corners, corners + layout.columns * FAN, FAN, 1, False)


cdef inline Py_ssize_t last_leaf(const Layout* layout) noexcept nogil:
    return (layout.count - 1) >> LEAF_BITS


cdef inline int root_level(Py_ssize_t count) noexcept nogil:
    cdef int level = 0
    while (count - 1) >> (LEAF_BITS + FAN_BITS * (level + 1)) > 0:
        level += 1
    return level


cdef inline void read_slot(const Layout* layout, Py_ssize_t slot, double* sample) noexcept nogil:
    cdef Py_ssize_t column
    for column in range(layout.columns):
        sample[column] = low(leaf_block(layout, slot >> LEAF_BITS), column, slot % LEAF)


cdef inline Py_ssize_t settled_slots(Py_ssize_t before, Py_ssize_t after) noexcept nogil:
    """How many slots keep their samples while a tree grows: the counts' common leading bits."""
    cdef Py_ssize_t size = LEAF
    while size <= before ^ after:
        size *= 2
    return before & -size
