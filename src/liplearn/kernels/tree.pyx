"""The samples, in a wide tree of boxes that can grow.

A sample is a row of columns: its features, then its outputs. Leaves hold 32 samples, stored by
column. A node holds the boxes of 16 children, as lower corners and then upper corners, also by
column. The boxes cover the outputs too, so they bound both envelopes for any constant.
There are no pointers: the children of node i are 16 i to 16 i + 15, one level down.

Samples are appended, and slots are put in k-d order as a binary counter carries: when the count
reaches 1024 + 256, the last 256. A search therefore meets at most log2(count) overlapping
runs, and a sample moves at most that often. `rows` maps a slot to its sample's arrival number.

Spare lanes of the last leaf repeat a sample. Spare lanes of a node have an empty output range.
"""

from libc.math cimport INFINITY, fabs
from libc.stdlib cimport free, malloc

from .metrics cimport guard_squares, high, make_metric
from .ordering cimport Points, order_points, position

import numpy as np


cdef int require_finite(
    const double* values, Py_ssize_t rows, Py_ssize_t columns, const double* scale, str name
) except -1:
    """Refuse NaN, infinity, and numbers so large that their differences could overflow."""
    cdef Py_ssize_t row, column
    cdef double value, factor, limit = 1e300
    for row in range(rows):
        for column in range(columns):
            value = values[row * columns + column]
            factor = max(scale[column], 1.0) if scale else 1.0
            if not fabs(value) * factor <= limit:
                cause = (
                    "NaN" if value != value
                    else "infinity" if fabs(value) == INFINITY
                    else f"{value:g}, which is beyond the limit of {limit / factor:g},"
                )
                raise ValueError(f"{name} contains {cause} in row {row}, column {column}.")
    return 0


def check_finite(const double[:, ::1] values not None, str name):
    require_finite(&values[0, 0], values.shape[0], values.shape[1], NULL, name)


cdef object aligned_zeros(Py_ssize_t count):
    """On a cache line, so that no vector load straddles two."""
    spare = np.zeros(count + 8)
    return spare[-spare.ctypes.data % 64 // 8:]


cdef class Tree:
    """Not safe to extend while it is being searched: `TreeIndex` holds the lock."""

    def __cinit__(self, scale, Py_ssize_t outputs, double p, double alpha, double period):
        self.scale = np.array(scale, dtype=np.float64)
        features = self.scale.shape[0]
        if features < 1 or outputs < 1:
            raise ValueError("A tree needs at least one feature and one output.")
        self.layout.metric = make_metric(&self.scale[0], features, p, alpha, period)
        self.layout.outputs = outputs
        self.layout.columns = features + outputs

    def __len__(self):
        return self.layout.count

    def extend(self, const double[:, ::1] X not None, const double[:, ::1] y not None):
        """Add samples, or raise and add none."""
        if (X.shape[1], y.shape[0], y.shape[1]) != (
            self.layout.metric.features, X.shape[0], self.layout.outputs
        ):
            raise ValueError("The shapes of X and y do not fit this tree.")
        require_finite(&X[0, 0], X.shape[0], X.shape[1], self.layout.metric.scale, "X")
        require_finite(&y[0, 0], y.shape[0], y.shape[1], NULL, "y")
        if X.shape[0]:
            self.reserve(self.layout.count + X.shape[0])
            with nogil:
                self.append(&X[0, 0], &y[0, 0], X.shape[0])

    def samples(self, size_t first_row):
        """Copies of X and y from `first_row` on, in the order of their arrival."""
        table = np.empty((self.layout.count - <Py_ssize_t>first_row, self.layout.columns))
        cdef double[:, ::1] view = table
        cdef size_t slot, row
        for slot in range(settled_slots(first_row, self.layout.count), self.layout.count):
            row = self.layout.rows[slot]
            if row >= first_row:
                read_slot(&self.layout, slot, &view[row - first_row, 0])
        X, y = np.hsplit(table, [self.layout.metric.features])
        return np.ascontiguousarray(X), np.ascontiguousarray(y)

    cdef int reserve(self, Py_ssize_t count) except -1:
        if count <= self.capacity:
            return 0
        if count > MAX_ROWS:
            raise ValueError(f"{count:,} samples are beyond the limit of {MAX_ROWS:,}.")
        cdef Py_ssize_t columns = self.layout.columns, features = self.layout.metric.features
        cdef Py_ssize_t leaf_count = max(count, self.capacity * 3 // 2) // LEAF + 1
        cdef Py_ssize_t level, levels = root_level(leaf_count * LEAF) + 1

        leaves = aligned_zeros(leaf_count * columns * LEAF)
        rows = np.zeros(leaf_count * LEAF, dtype=np.int32)
        if self.capacity:
            leaves[:self.capacity * columns] = self.memory[0][:self.capacity * columns]
            rows[:self.capacity] = self.memory[1]
        nodes = []
        for level in range(levels):
            size = ((leaf_count >> FAN_BITS * (level + 1)) + 1) * 2 * columns * FAN
            nodes.append(aligned_zeros(size))
            boxes = nodes[level][:size].reshape(-1, 2, columns, FAN)
            boxes[:, 0, features:], boxes[:, 1, features:] = INFINITY, -INFINITY

        self.memory = leaves, rows, nodes
        self.capacity = leaf_count * LEAF
        self.layout.leaves = <double*><size_t>leaves.ctypes.data
        self.layout.rows = <int32_t*><size_t>rows.ctypes.data
        for level in range(levels):
            self.layout.nodes[level] = <double*><size_t>nodes[level].ctypes.data
        if self.layout.count:
            self.measure_boxes(0)
        return 0

    cdef int append(self, const double* X, const double* y, Py_ssize_t count) except -1 nogil:
        """Add finite samples, for which room has been reserved."""
        cdef Layout* layout = &self.layout
        cdef Points slots = Points(layout.leaves, layout.columns, LEAF_BITS)
        cdef Py_ssize_t features = layout.metric.features, row, column, slot
        cdef Py_ssize_t start = settled_slots(layout.count, layout.count + count)
        for row in range(count):
            slot = layout.count + row
            layout.rows[slot] = slot
            guard_squares(&layout.metric, X + row * features)
            for column in range(features):
                layout.leaves[position(slots, slot, column)] = X[row * features + column]
            for column in range(layout.outputs):
                layout.leaves[position(slots, slot, features + column)] = (
                    y[row * layout.outputs + column]
                )
        layout.count += count
        try:
            if layout.count - start > LEAF:
                self.reorder(start)
        finally:
            self.measure_boxes(start)
        return 0

    cdef int reorder(self, Py_ssize_t start) except -1 nogil:
        cdef Layout* layout = &self.layout
        cdef Py_ssize_t count = layout.count - start, rank, column
        cdef double* values = layout.leaves + start * layout.columns
        cdef Points slots = Points(values, layout.columns, LEAF_BITS)
        cdef double* moved = <double*>malloc(count * (sizeof(double) + sizeof(int32_t)))
        cdef int32_t* order = <int32_t*>(moved + count)
        if moved == NULL:
            raise MemoryError()
        try:
            order_points(slots, count, &layout.metric, order)
            for column in range(layout.columns):
                for rank in range(count):
                    moved[rank] = values[position(slots, order[rank], column)]
                for rank in range(count):
                    values[position(slots, rank, column)] = moved[rank]
            for rank in range(count):
                order[rank] = layout.rows[start + order[rank]]
            for rank in range(count):
                layout.rows[start + rank] = order[rank]
        finally:
            free(moved)
        return 0

    cdef void measure_boxes(self, Py_ssize_t start) noexcept nogil:
        """Bring the spare lanes, and every box over a slot from `start` on, up to date."""
        cdef Layout* layout = &self.layout
        cdef Py_ssize_t first = start >> LEAF_BITS, last = last_leaf(layout), child, column
        cdef int level, lane, used = layout.count - last * LEAF
        cdef double* values = <double*>leaf_block(layout, last).low
        for column in range(layout.columns):
            for lane in range(used, LEAF):
                values[column * LEAF + lane] = values[column * LEAF]
        for lane in range(used, LEAF):
            layout.rows[last * LEAF + lane] = layout.rows[last * LEAF]

        cdef Block block
        for level in range(root_level(self.capacity) + 1):
            for child in range(first, last + 1):
                block = node_block(layout, level - 1, child) if level else leaf_block(layout, child)
                enclose(
                    block,
                    used if child == last else block.stride,
                    node_block(layout, level, child >> FAN_BITS),
                    child % FAN,
                    layout.columns,
                )
            used = last % FAN + 1
            first, last = first >> FAN_BITS, last >> FAN_BITS


cdef inline void enclose(
    Block child, int used, Block parent, int place, Py_ssize_t columns
) noexcept nogil:
    cdef Py_ssize_t column
    cdef int lane
    cdef double least, most
    for column in range(columns):
        least, most = INFINITY, -INFINITY
        for lane in range(used):
            least = min(least, low(child, column, lane))
            most = max(most, high(child, column, lane))
        (<double*>parent.low)[column * FAN + place] = least
        (<double*>parent.high)[column * FAN + place] = most
