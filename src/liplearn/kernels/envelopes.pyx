"""The ceiling and the floor of Definition 1, as weighted nearest-neighbour searches.

A lone query walks the tree by itself. Neighbouring queries share a walk, as a tile: the walk is
made for their centre, with envelopes loose enough to stand for all of them, and each box that it
yields is tested against the whole tile in one vectorised pass. In many dimensions, where boxes
exclude little, that becomes a cache-friendly scan.

With k outliers, an envelope is the (k + 1)-th cone. The walks are the same.
"""

cimport cython
from libc.float cimport DBL_MAX
from libc.math cimport fabs
from libc.stdint cimport int32_t, int64_t, uint64_t
from libc.stdlib cimport free, malloc
from libc.string cimport memcmp, memcpy

from .lanes cimport count_bits, dispatched, least, lowest_bit, positive_lanes
from .metrics cimport Block, around, distances, guard_squares, one_lane, points
from .ordering cimport Points, order_points
from .ranks cimport SORTED_UP_TO, Heap, nth_heap, replace_top
from .tree cimport LEAF, MAX_ROWS, Tree, last_leaf, leaf_block, node_block, require_finite
from .walk cimport Walk, aim, band, begin, enter, gains, next_child, next_leaf

from numpy import empty

cdef enum:
    TILE = 32
    CACHE_LINE = 64
    HALF = 16  # of a leaf
    RECONSIDER = 512  # queries between two choices of tiles or lone walks

cdef struct Tile:
    # By column, with one lane a query.
    double* points
    double* radii
    double* ceiling
    double* floor
    Touching touching
    Heap heaps
    double distance[TILE]  # from the centre
    Probe centre


cdef inline void note_row(
    const int32_t* rows,
    const double* y,
    double slope,
    const double* distance,
    double envelope,
    int64_t* row,
) noexcept nogil:
    """Note a sample of a leaf whose cone attains the envelope, if one does.

    The cones are computed as the search computed them, so equality is exact.
    """
    cdef uint64_t sample, attains = 0
    for sample in range(LEAF):
        attains |= <uint64_t>(y[sample] + slope * distance[sample] == envelope) << sample
    if attains:
        row[0] = rows[lowest_bit(attains)]


cdef inline void note_rows(
    const int32_t* rows,
    const double* y,
    double slope,
    const double* distance,
    const double* envelope,
    int64_t* row,
) noexcept nogil:
    """`note_row` for a whole tile."""
    cdef int64_t found[TILE]
    cdef int64_t candidate
    cdef int sample, lane
    memcpy(found, row, sizeof(found))
    for sample in range(LEAF):
        candidate = rows[sample]
        for lane in range(TILE):
            found[lane] = (
                candidate if y[sample] + slope * distance[sample * TILE + lane] == envelope[lane]
                else found[lane]
            )
    memcpy(row, found, sizeof(found))


cdef inline int used_lanes(const Layout* layout, Py_ssize_t leaf) noexcept nogil:
    """The others repeat a sample, which must not count twice."""
    return min(<Py_ssize_t>LEAF, layout.count - leaf * LEAF)


cdef inline double rank_cones(
    const Layout* layout,
    Py_ssize_t leaf,
    const double* y,
    double sign,
    double lipschitz,
    const double* distance,
    Heap heap,
) noexcept nogil:
    """Put the cones of a leaf that are low enough on the heap, and return its top."""
    cdef double cone[LEAF]
    cdef double top = heap.cones[0]
    cdef uint64_t sample, lower = 0
    for sample in range(LEAF):
        cone[sample] = sign * y[sample] + lipschitz * distance[sample]
        lower |= <uint64_t>(cone[sample] < top) << sample
    lower &= ((<uint64_t>1) << used_lanes(layout, leaf)) - 1
    while lower:
        sample = lowest_bit(lower)
        if cone[sample] < heap.cones[0]:
            replace_top(heap, cone[sample], layout.rows[leaf * LEAF + sample])
        lower &= lower - 1
    return heap.cones[0]


cdef inline void rank_tile(
    const double* y, double sign, double lipschitz, const double* distance, int used, Heap heap
) noexcept nogil:
    """`rank_cones` for a whole tile, whose heaps are sorted lists."""
    cdef double cone[TILE]
    cdef double* kept
    cdef Py_ssize_t place
    cdef int sample, lane
    cdef double highest = heap.cones[0]
    for lane in range(TILE):
        highest = max(highest, heap.cones[lane])
    for sample in range(used):
        if sign * y[sample] >= highest:  # as most noisy samples are, even at their tip
            continue
        for lane in range(TILE):
            cone[lane] = sign * y[sample] + lipschitz * distance[sample * TILE + lane]
        for place in range(heap.size - 1):
            kept = heap.cones + place * TILE
            for lane in range(TILE):
                kept[lane] = min(kept[lane], max(kept[TILE + lane], cone[lane]))
        kept = heap.cones + (heap.size - 1) * TILE
        for lane in range(TILE):
            kept[lane] = min(kept[lane], cone[lane])


cdef inline void open_leaf(
    const Layout* layout,
    const Probe* probe,
    Block queries,
    Block known,
    Touching touching,
    Heap heaps,
    uint64_t served,
    Py_ssize_t leaf,
) noexcept nogil:
    """Tighten the envelopes of the queries in the mask `served` with the samples of a leaf.

    Each step is a short loop over the queries, so that the CPU overlaps their long latencies.
    """
    cdef Block samples = leaf_block(layout, leaf)
    cdef double distance[TILE][LEAF]
    cdef double above[TILE][HALF]
    cdef double below[TILE][HALF]
    cdef int lanes[TILE]
    cdef double* ceiling
    cdef double* floor
    cdef const double* y
    cdef const int32_t* rows = layout.rows + leaf * LEAF
    cdef double lipschitz, reach, other_reach
    cdef Py_ssize_t output, entry
    cdef int count = 0, query, lane
    cdef Heap heap
    while served:
        lanes[count] = lowest_bit(served)
        distances(&probe.metric, one_lane(queries, lanes[count]), samples, LEAF, distance[count])
        served &= served - 1
        count += 1
    for output in range(layout.outputs):
        y = samples.low + (layout.metric.features + output) * LEAF
        lipschitz = probe.lipschitz[output]
        ceiling = <double*>known.high + output * known.stride
        floor = <double*>known.low + output * known.stride
        if heaps.size:
            for query in range(count):
                lane = lanes[query]
                heap = nth_heap(heaps, 2 * output, lane)
                ceiling[lane] = rank_cones(layout, leaf, y, 1, lipschitz, distance[query], heap)
                heap = nth_heap(heaps, 2 * output + 1, lane)
                floor[lane] = -rank_cones(layout, leaf, y, -1, lipschitz, distance[query], heap)
            continue
        # The floor is the ceiling of -y, negated.
        for query in range(count):
            for lane in range(HALF):
                reach = lipschitz * distance[query][lane]
                other_reach = lipschitz * distance[query][HALF + lane]
                above[query][lane] = min(reach + y[lane], other_reach + y[HALF + lane])
                below[query][lane] = min(reach - y[lane], other_reach - y[HALF + lane])
        for query in range(count):
            lane = lanes[query]
            ceiling[lane] = min(ceiling[lane], least(above[query], HALF))
            floor[lane] = max(floor[lane], -least(below[query], HALF))
        if touching.ceiling:
            for query in range(count):
                lane = lanes[query]
                entry = output * known.stride + lane
                note_row(
                    rows, y, lipschitz, distance[query], ceiling[lane], touching.ceiling + entry
                )
                note_row(rows, y, -lipschitz, distance[query], floor[lane], touching.floor + entry)


cdef inline void sweep_leaf(const Layout* layout, Tile* tile, Py_ssize_t leaf) noexcept nogil:
    """`open_leaf` for a whole tile. With queries in the lanes, no minimum crosses lanes."""
    cdef Block samples = leaf_block(layout, leaf)
    cdef Block queries = around(tile.points, tile.radii, TILE, 1)
    cdef double distance[LEAF][TILE]
    cdef double ceiling[TILE]
    cdef double floor[TILE]
    cdef const int32_t* rows = layout.rows + leaf * LEAF
    cdef const double* y
    cdef double lipschitz
    cdef Py_ssize_t output, start
    cdef int sample, lane, used = used_lanes(layout, leaf)
    cdef Heap above, below
    for sample in range(LEAF):
        distances(&tile.centre.metric, queries, one_lane(samples, sample), TILE, distance[sample])
    for output in range(layout.outputs):
        lipschitz = tile.centre.lipschitz[output]
        y, start = samples.low + (layout.metric.features + output) * LEAF, output * TILE
        if tile.heaps.size:
            above = nth_heap(tile.heaps, 2 * output, 0)
            below = nth_heap(tile.heaps, 2 * output + 1, 0)
            rank_tile(y, 1, lipschitz, distance[0], used, above)
            rank_tile(y, -1, lipschitz, distance[0], used, below)
            for lane in range(TILE):
                tile.ceiling[start + lane] = above.cones[lane]
                tile.floor[start + lane] = -below.cones[lane]
            continue
        memcpy(ceiling, tile.ceiling + start, sizeof(ceiling))
        memcpy(floor, tile.floor + start, sizeof(floor))
        for sample in range(LEAF):
            for lane in range(TILE):
                ceiling[lane] = min(ceiling[lane], y[sample] + lipschitz * distance[sample][lane])
                floor[lane] = max(floor[lane], y[sample] - lipschitz * distance[sample][lane])
        if tile.touching.ceiling:
            if memcmp(ceiling, tile.ceiling + start, sizeof(ceiling)):
                note_rows(rows, y, lipschitz, distance[0], ceiling, tile.touching.ceiling + start)
            if memcmp(floor, tile.floor + start, sizeof(floor)):
                note_rows(rows, y, -lipschitz, distance[0], floor, tile.touching.floor + start)
        memcpy(tile.ceiling + start, ceiling, sizeof(ceiling))
        memcpy(tile.floor + start, floor, sizeof(floor))


cdef dispatched search_alone(
    const Layout* layout,
    Probe probe,
    Touching touching,
    Heap heaps,
    Py_ssize_t* guess,
    Py_ssize_t* opened,
) noexcept nogil:
    """Start at the leaf `guess`, and leave there the one that served. Count those opened."""
    cdef Block query = around(probe.point, probe.radius, 1, 0)
    cdef Block known = band(probe.floor, probe.ceiling, 1, 0)
    cdef Py_ssize_t first = guess[0], leaf = first
    cdef double ceiling
    cdef Walk walk
    begin(&walk, layout)
    opened[0] = 0
    while leaf >= 0:
        if leaf != first or not opened[0]:
            ceiling = probe.ceiling[0]
            open_leaf(layout, &probe, query, known, touching, heaps, 1, leaf)
            guess[0] = leaf if probe.ceiling[0] < ceiling else guess[0]
            opened[0] += 1
        leaf = next_leaf(&walk, layout, &probe)


cdef inline void loosen_centre(const Layout* layout, Tile* tile) noexcept nogil:
    """By the triangle inequality, a box that cannot move these envelopes moves no query's."""
    cdef double above[TILE]
    cdef double below[TILE]
    cdef double reach, ceiling, floor, rounding = 1e-12
    cdef Py_ssize_t output
    cdef int lane
    for output in range(layout.outputs):
        for lane in range(TILE):
            reach = tile.centre.lipschitz[output] * tile.distance[lane] * (1 + rounding)
            ceiling, floor = tile.ceiling[output * TILE + lane], tile.floor[output * TILE + lane]
            above[lane] = -(ceiling + reach + rounding * fabs(ceiling))
            below[lane] = floor - reach - rounding * fabs(floor)
        tile.centre.ceiling[output] = -max(least(above, TILE), -DBL_MAX)
        tile.centre.floor[output] = max(least(below, TILE), -DBL_MAX)


cdef dispatched search_together(
    const Layout* layout, Tile tile, Py_ssize_t* guess
) noexcept nogil:
    """Start at the leaf `guess`, and leave there the most promising one."""
    cdef Block queries = around(tile.points, tile.radii, TILE, 1), box
    cdef Block known = band(tile.floor, tile.ceiling, TILE, 1)
    cdef Probe* centre = &tile.centre
    cdef double distance[TILE]
    cdef double gain[TILE]
    cdef bint has_radii = centre.metric.has_radii
    cdef uint64_t served = ((<uint64_t>1) << TILE) - 1
    cdef Py_ssize_t first = guess[0], leaf = first
    # In units of one axis of a distance, an output costs about 2 in a sweep and 5 otherwise.
    cdef Py_ssize_t features = layout.metric.features, outputs = layout.outputs
    cdef Py_ssize_t worth_sweeping = TILE * (features + 2 * outputs) // (features + 5 * outputs)
    cdef int lane
    cdef Walk walk

    centre.metric.has_radii = False
    distances(&centre.metric, queries, points(centre.point, 1, 0), TILE, tile.distance)
    centre.metric.has_radii = has_radii

    begin(&walk, layout)
    while True:
        if leaf >= 0:
            if count_bits(served) > worth_sweeping:
                sweep_leaf(layout, &tile, leaf)
            else:
                open_leaf(layout, centre, queries, known, tile.touching, tile.heaps, served, leaf)
            loosen_centre(layout, &tile)
        lane = next_child(&walk, layout, centre)
        if lane < 0:
            return
        box = one_lane(node_block(layout, walk.level, walk.node), lane)
        distances(&centre.metric, queries, box, TILE, distance)
        gains(layout, centre.lipschitz, known, box, distance, TILE, gain)
        served = positive_lanes(gain, TILE)
        leaf = enter(&walk, lane) if served else -1
        if leaf == first:
            leaf = -1
        elif leaf >= 0 and guess[0] == first:
            guess[0] = leaf


cdef inline Heap emptied(Heap heaps, Py_ssize_t outputs, int lanes) noexcept nogil:
    cdef Py_ssize_t entry
    for entry in range(2 * outputs * heaps.size * lanes):
        heaps.cones[entry] = DBL_MAX
    heaps.stride = lanes
    return heaps


cdef void search_tile(
    const Layout* layout,
    Probe probe,
    Batch batch,
    Heap heaps,
    const int32_t* rows,
    double* scratch,
    Py_ssize_t* guess,
) noexcept nogil:
    """Gather TILE queries into the scratch space, search, and put their envelopes in place."""
    cdef Py_ssize_t features = layout.metric.features, outputs = layout.outputs, axis, output
    cdef Py_ssize_t entry, place
    cdef double* centre = scratch + (2 * features + 4 * outputs) * TILE
    cdef double* radius = centre + features + 2 * outputs
    cdef double total
    cdef Tile tile
    cdef int lane
    tile.points = tile.radii = scratch
    tile.ceiling = scratch + 2 * features * TILE
    tile.floor = tile.ceiling + outputs * TILE
    tile.touching = batch.touching
    if batch.touching.ceiling:
        tile.touching.ceiling = <int64_t*>(tile.floor + outputs * TILE)
        tile.touching.floor = tile.touching.ceiling + outputs * TILE
    tile.centre = probe
    tile.centre.ceiling, tile.centre.floor = centre + features, centre + features + outputs
    for axis in range(features):
        total = 0
        for lane in range(TILE):
            tile.points[axis * TILE + lane] = batch.queries[rows[lane] * features + axis]
            total += tile.points[axis * TILE + lane]
        centre[axis] = total / TILE
    if batch.radii:
        tile.radii += features * TILE
        for axis in range(features):
            for lane in range(TILE):
                tile.radii[axis * TILE + lane] = batch.radii[rows[lane] * batch.radii_step + axis]
            radius[axis] = least(tile.radii + axis * TILE, TILE)  # excludes the fewest boxes
    aim(&tile.centre, layout, centre, radius)
    for lane in range(TILE):
        guard_squares(&tile.centre.metric, batch.queries + rows[lane] * features)
        if batch.radii:
            guard_squares(&tile.centre.metric, batch.radii + rows[lane] * batch.radii_step)
    for output in range(outputs * TILE):
        tile.ceiling[output], tile.floor[output] = DBL_MAX, -DBL_MAX
    tile.heaps = emptied(heaps, outputs, TILE)

    search_together(layout, tile, guess)
    for output in range(outputs):
        for lane in range(TILE):
            place, entry = rows[lane] * outputs + output, output * TILE + lane
            batch.ceiling[place], batch.floor[place] = tile.ceiling[entry], tile.floor[entry]
            if batch.touching.ceiling:
                batch.touching.ceiling[place] = tile.touching.ceiling[entry]
                batch.touching.floor[place] = tile.touching.floor[entry]


cdef Py_ssize_t search_row(
    const Layout* layout, Probe probe, Batch batch, Py_ssize_t row, Py_ssize_t* guess
) noexcept nogil:
    return search_ranked_row(layout, probe, batch, Heap(NULL, NULL, 0, 1), row, guess)


cdef Py_ssize_t search_ranked_row(
    const Layout* layout, Probe probe, Batch batch, Heap heaps, Py_ssize_t row, Py_ssize_t* guess
) noexcept nogil:
    """Search for one query, and return how many leaves that opened."""
    cdef Py_ssize_t output, opened = 0
    cdef const double* point = batch.queries + row * layout.metric.features
    aim(&probe, layout, point, batch.radii + row * batch.radii_step)
    probe.ceiling = batch.ceiling + row * layout.outputs
    probe.floor = batch.floor + row * layout.outputs
    for output in range(layout.outputs):
        probe.ceiling[output], probe.floor[output] = DBL_MAX, -DBL_MAX
    if batch.touching.ceiling:
        batch.touching.ceiling += row * layout.outputs
        batch.touching.floor += row * layout.outputs
    heaps = emptied(heaps, layout.outputs, 1)
    search_alone(layout, probe, batch.touching, heaps, guess, &opened)
    if heaps.rows:
        for output in range(layout.outputs):
            batch.touching.ceiling[output] = nth_heap(heaps, 2 * output, 0).rows[0]
            batch.touching.floor[output] = nth_heap(heaps, 2 * output + 1, 0).rows[0]
    return opened


cdef int search_rows(
    const Layout* layout,
    Probe probe,
    Batch batch,
    Py_ssize_t outliers,
    const int32_t* rows,
    Py_ssize_t count,
) except -1 nogil:
    cdef Heap heaps = Heap(NULL, NULL, outliers + 1 if outliers else 0, 1)
    cdef bint has_rows = heaps.size and batch.touching.ceiling != NULL
    cdef bint may_share = heaps.size <= SORTED_UP_TO and not has_rows
    cdef Py_ssize_t cones = 2 * layout.outputs * heaps.size
    cdef Py_ssize_t heap_room = cones * (TILE if may_share else 2)
    cdef Py_ssize_t columns = 2 * layout.metric.features + 4 * layout.outputs
    cdef void* memory = malloc((heap_room + columns * (TILE + 1)) * sizeof(double) + CACHE_LINE)
    if memory == NULL:
        raise MemoryError()
    heaps.cones = <double*>((<size_t>memory // CACHE_LINE + 1) * CACHE_LINE)
    if has_rows:
        heaps.rows = <int64_t*>(heaps.cones + cones)
    cdef double* scratch = heaps.cones + heap_room
    cdef Py_ssize_t guess = last_leaf(layout), start = 0, rank, opened
    cdef bint together = False
    while start < count:
        if may_share and start % RECONSIDER == 0 and count - start > TILE // 4:
            # A tile spans about samples / queries leaves. Sharing a walk pays unless that is
            # many times what one query opens.
            opened = search_ranked_row(layout, probe, batch, heaps, rows[start], &guess)
            together = layout.count < 8 * opened * batch.count
        if together and count - start > TILE // 4:
            search_tile(layout, probe, batch, heaps, rows + start, scratch, &guess)
        else:
            for rank in range(start, min(start + TILE, count)):
                search_ranked_row(layout, probe, batch, heaps, rows[rank], &guess)
        start += TILE
    free(memory)
    return 0


@cython.final
cdef class Search:
    """The envelopes at some queries. `run` takes a share of the work, and threads may share it."""

    cdef Tree tree
    cdef object envelopes, arguments  # which own the memory that the probe and the batch point to
    cdef Probe probe
    cdef Batch batch
    cdef Py_ssize_t outliers
    cdef int32_t* rows  # the queries in k-d order, and the last one again to fill its tile

    # Buffers and not typed views, which would add a tenth to the time of one query.
    def __cinit__(
        self,
        Tree tree not None,
        object[double, ndim=1, mode="c"] lipschitz not None,
        object[double, ndim=2, mode="c"] queries not None,
        object[double, ndim=2, mode="c"] radii,
        object[int64_t, ndim=3, mode="c"] touching,
        Py_ssize_t outliers,
    ):
        cdef const Layout* layout = &tree.layout
        cdef Py_ssize_t count = len(queries), features = layout.metric.features, rank
        if queries.shape[1] != features or len(lipschitz) != layout.outputs:
            raise ValueError("The shapes of the queries and the constants do not fit this tree.")
        if not (layout.count and 0 < count <= MAX_ROWS):
            raise ValueError(f"A search needs samples, and from 1 to {MAX_ROWS:,} queries.")
        if not 0 <= outliers < layout.count:
            raise ValueError("A search needs more samples than outliers.")
        self.outliers = outliers
        for rank in range(layout.outputs):
            if not 0 <= lipschitz[rank] < DBL_MAX:
                raise ValueError("lipschitz must be at least 0, and must not overflow.")
        require_finite(&queries[0, 0], count, features, layout.metric.scale, "X")

        cdef object[double, ndim=3, mode="c"] out = empty((2, count, layout.outputs))
        self.tree, self.envelopes, self.arguments = tree, out, (lipschitz, queries, radii, touching)
        self.batch = Batch(
            &queries[0, 0], count, &out[0, 0, 0], &out[1, 0, 0], Touching(NULL, NULL), NULL, 0
        )
        self.probe = Probe(layout.metric, NULL, &lipschitz[0], NULL, NULL, NULL)
        if radii is not None:
            if radii.shape not in [(1, features), (count, features)]:
                raise ValueError("The shape of radius does not fit the queries.")
            require_finite(&radii[0, 0], len(radii), features, layout.metric.scale, "radius")
            self.batch.radii, self.probe.metric.has_radii = &radii[0, 0], True
            self.batch.radii_step = features if len(radii) > 1 else 0
            self.probe.metric.is_outward = layout.metric.period > DBL_MAX
            for rank in range(len(radii) * features):
                self.probe.metric.is_outward &= self.batch.radii[rank] >= 0
            self.probe.metric.is_unscaled = True
            for rank in range(features):
                self.probe.metric.is_unscaled &= layout.metric.scale[rank] == 1
        if touching is not None:
            if touching.shape != out.shape:
                raise ValueError("The touching rows need the shape of the envelopes.")
            self.batch.touching = Touching(&touching[0, 0, 0], &touching[1, 0, 0])
        self.rows = <int32_t*>malloc((count + TILE) * sizeof(int32_t))
        if self.rows == NULL:
            raise MemoryError()
        self.rows[0] = 0
        if count > 1:
            with nogil:
                order_points(
                    Points(self.batch.queries, features, 0), count, &layout.metric, self.rows
                )
        for rank in range(count, count + TILE):
            self.rows[rank] = self.rows[count - 1]

    def __dealloc__(self):
        free(self.rows)

    def run(self, size_t start, size_t count):
        """Search for up to `count` queries from `start` on, in an order of the search's own."""
        if start < <size_t>self.batch.count:
            count = min(count, self.batch.count - start)
            with nogil:
                search_rows(
                    &self.tree.layout, self.probe, self.batch, self.outliers, self.rows + start,
                    count,
                )

    def result(self):
        """The ceiling and the floor, with shape (2, queries, outputs), once all have run."""
        cdef Py_ssize_t entry
        for entry in range(2 * self.batch.count * self.tree.layout.outputs):
            if fabs(self.batch.ceiling[entry]) == DBL_MAX:
                raise ValueError("lipschitz times the distance to the samples overflows.")
        return self.envelopes
