"""The lowest few cones at a query, the highest of which is its ceiling despite outliers.

They form a heap with the highest on top. In a small one each parent has one child, so that it is a
sorted list, to which a whole tile of queries can add without a branch. A floor is the ceiling of
-y, negated.
"""

from libc.stdint cimport int64_t

cdef enum:
    SORTED_UP_TO = 64

cdef struct Heap:
    double* cones
    int64_t* rows  # or NULL
    Py_ssize_t size  # 0 if there are no outliers
    int stride


cdef inline Heap nth_heap(Heap first, Py_ssize_t number, int lane) noexcept nogil:
    """Each output has two, for its ceiling and then its floor."""
    cdef Py_ssize_t start = number * first.size * first.stride + lane
    first.cones += start
    if first.rows:
        first.rows += start
    return first


cdef inline void replace_top(Heap heap, double cone, int64_t row) noexcept nogil:
    cdef bint is_binary = heap.size > SORTED_UP_TO
    cdef Py_ssize_t place = 0, child = 1
    while child < heap.size:
        if is_binary and child + 1 < heap.size:
            child += heap.cones[(child + 1) * heap.stride] > heap.cones[child * heap.stride]
        if heap.cones[child * heap.stride] <= cone:
            break
        heap.cones[place * heap.stride] = heap.cones[child * heap.stride]
        if heap.rows:
            heap.rows[place * heap.stride] = heap.rows[child * heap.stride]
        place, child = child, (child << is_binary) + 1
    heap.cones[place * heap.stride] = cone
    if heap.rows:
        heap.rows[place * heap.stride] = row
