"""Puts points in k-d order: every aligned run of 32, 64, 128, ... points is compact in space.

The order decides how fast a search is, and never what it finds, because boxes are measured
afterwards. So a cut need not be exact, and one counting sort can make several.
"""

from libc.math cimport INFINITY
from libc.stdint cimport uint16_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcpy, memset

cdef enum:
    SMALLEST_RUN = 32
    MAX_BUCKETS = 1024
    MAX_PARTS = 32
    PROBES = 16

cdef struct Sorter:
    Points points
    const Metric* metric
    int32_t* order
    int32_t* scratch
    double* keys
    uint16_t* bucket_of
    int32_t ends[MAX_BUCKETS]

cdef struct Run:
    Py_ssize_t start
    Py_ssize_t stop


cdef inline double coordinate(Sorter* sorter, Py_ssize_t rank, Py_ssize_t axis) noexcept nogil:
    return sorter.points.values[position(sorter.points, sorter.order[rank], axis)]


cdef Py_ssize_t widest_axis(Sorter* sorter, Run run) noexcept nogil:
    """Judged from a few points, which is faster and less swayed by outliers."""
    cdef Py_ssize_t axis, probe, widest = 0
    cdef double value, low, high, width = 0
    for axis in range(sorter.metric.features):
        low, high = INFINITY, -INFINITY
        for probe in range(PROBES):
            value = coordinate(sorter, run.start + probe * (run.stop - run.start) // PROBES, axis)
            low, high = min(low, value), max(high, value)
        if (high - low) * sorter.metric.scale[axis] > width:
            widest, width = axis, (high - low) * sorter.metric.scale[axis]
    return widest


cdef bint sort_into_buckets(Sorter* sorter, Run run, Py_ssize_t axis) noexcept nogil:
    """A stable counting sort, which fills `ends`. False if the points do not differ."""
    cdef Py_ssize_t rank, bucket, count = run.stop - run.start
    cdef Py_ssize_t buckets = min(count // 2 + 2, MAX_BUCKETS)
    cdef double low = INFINITY, high = -INFINITY, density
    cdef int32_t filled = 0
    cdef int32_t* order = sorter.order + run.start

    for rank in range(count):
        sorter.keys[rank] = coordinate(sorter, run.start + rank, axis)
        low, high = min(low, sorter.keys[rank]), max(high, sorter.keys[rank])
    density = (buckets - 0.5) / (high - low)
    if density == INFINITY:
        return False

    for rank in range(count):
        sorter.bucket_of[rank] = <int32_t>((sorter.keys[rank] - low) * density)
    memset(sorter.ends, 0, buckets * sizeof(int32_t))
    for rank in range(count):
        sorter.ends[sorter.bucket_of[rank]] += 1
    for bucket in range(buckets):
        sorter.ends[bucket], filled = filled, filled + sorter.ends[bucket]
    for rank in range(count):
        bucket = sorter.bucket_of[rank]
        sorter.scratch[sorter.ends[bucket]] = order[rank]
        sorter.ends[bucket] += 1
    memcpy(order, sorter.scratch, count * sizeof(int32_t))
    return True


cdef inline Run bucket_at(Sorter* sorter, Run run, Py_ssize_t rank) noexcept nogil:
    """The bucket that holds a rank, just after `run` was sorted."""
    cdef Py_ssize_t bucket = 0
    while run.start + sorter.ends[bucket] <= rank:
        bucket += 1
    return Run(
        run.start + (sorter.ends[bucket - 1] if bucket else 0), run.start + sorter.ends[bucket]
    )


cdef void cut(Sorter* sorter, Run run, Py_ssize_t part) noexcept nogil:
    """Cut a run into slabs of `part` points."""
    cdef Py_ssize_t axis = widest_axis(sorter, run)
    cdef Py_ssize_t number, cuts = (run.stop - run.start - 1) // part
    cdef Run straddling[MAX_PARTS]
    cdef Run bucket
    if not sort_into_buckets(sorter, run, axis):
        return
    for number in range(cuts):
        straddling[number] = bucket_at(sorter, run, run.start + (number + 1) * part)
    # Clustered points crowd into one bucket, which then needs sorting on its own scale.
    for number in range(cuts):
        bucket = straddling[number]
        while bucket.stop - bucket.start > part // 4 and sort_into_buckets(sorter, bucket, axis):
            bucket = bucket_at(sorter, bucket, run.start + (number + 1) * part)


cdef void split(Sorter* sorter, Run run) noexcept nogil:
    """Recursive, but only to a depth of log2(count), whatever the points are."""
    cdef Py_ssize_t features = sorter.metric.features
    cdef Py_ssize_t parts = MAX_PARTS if features == 1 else 4 if features == 2 else 2
    cdef Py_ssize_t part = SMALLEST_RUN, count = run.stop - run.start, start = run.start
    if count <= SMALLEST_RUN:
        return
    while part * parts < count:
        part *= 2
    if features == 2 and count <= 4 * SMALLEST_RUN:
        part = SMALLEST_RUN if count <= 2 * SMALLEST_RUN else 2 * SMALLEST_RUN
    cut(sorter, run, part)
    while start < run.stop:
        split(sorter, Run(start, min(start + part, run.stop)))
        start += part


cdef int order_points(
    Points points, Py_ssize_t count, const Metric* metric, int32_t* order
) except -1 nogil:
    cdef Sorter sorter
    cdef Py_ssize_t rank
    sorter.points, sorter.metric, sorter.order = points, metric, order
    sorter.keys = <double*>malloc(
        (count + 1) * (sizeof(double) + sizeof(int32_t) + sizeof(uint16_t))
    )
    if sorter.keys == NULL:
        raise MemoryError()
    sorter.scratch = <int32_t*>(sorter.keys + count)
    sorter.bucket_of = <uint16_t*>(sorter.scratch + count)
    for rank in range(count):
        order[rank] = rank
    split(&sorter, Run(0, count))
    free(sorter.keys)
    return 0
