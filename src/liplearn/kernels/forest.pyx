"""The values of least loss under constraints f[tail] − f[head] ≤ limit: an active-set method.

The constraints that bind form a forest over the sites, and their multipliers are flows along its
edges. Each round takes in violated constraints, which raises the dual objective:

- Inside a tree, one replaces an edge by a pivot of the network simplex method.
- Between two trees, one joins them.

The least loss under the forest's constraints alone is then an isotonic regression, which is found
by cutting each tree at its best level until no flow runs backwards.

A value is the level of its tree plus an offset, the signed sum of the limits from the root. So
rounding is local to a tree, and no tolerance depends on the scale of the other data.

Edge e has the ends 2e (its tail) and 2e + 1 (its head). The ends at a site form a ring, through
an extra end numbered 2·count + site.
"""

from cpython.exc cimport PyErr_CheckSignals
from cpython.mem cimport PyMem_Calloc, PyMem_Free
from libc.float cimport DBL_EPSILON
from libc.math cimport INFINITY, ceil, fabs
from libc.stdint cimport int64_t

import numpy as np

cdef double ROUNDING = 4 * DBL_EPSILON

cdef struct Site:
    int root, parent, depth
    int end  # its own end of the edge to its parent
    int group  # for joining trees
    bint settled, blocked, rises
    double offset, drift  # drift bounds the rounding in offset
    double pull, noise  # the loss's upward force on the subtree, and a bound on its rounding

cdef struct End:
    int site, before, after


cdef class Forest:
    """The outcomes of site k are outcomes[starts[k]:starts[k + 1]].

    `guess` holds the tails, heads and limits of the first edges, which must form no cycle.
    """

    cdef Site* sites
    cdef End* ends
    cdef int count, spares
    cdef const int64_t[::1] starts, by_size
    cdef const double[::1] outcomes
    cdef double[::1] limits, flows, value, error, scratch
    cdef int[::1] spare, queue, pending
    cdef double quantile

    def __cinit__(self, starts, outcomes, guess):
        cdef int site, ring
        self.starts, self.outcomes = starts, outcomes
        self.count = self.spares = len(starts) - 1
        self.sites = <Site*>PyMem_Calloc(self.count, sizeof(Site))
        self.ends = <End*>PyMem_Calloc(3 * self.count, sizeof(End))
        if not (self.sites and self.ends):
            raise MemoryError
        # Offsets from a far outlier would round away the differences between all the others.
        self.by_size = np.argsort(np.abs(outcomes[starts[: self.count]]), kind="stable")
        self.limits, self.flows, self.value, self.error = np.zeros((4, self.count))
        self.spare, self.queue, self.pending = np.tile(np.arange(self.count, dtype="i"), (3, 1))
        self.scratch = np.empty(len(outcomes))
        for site in range(self.count):
            ring = 2 * self.count + site
            self.ends[ring] = End(site, ring, ring)
        for tail, head, limit in zip(*guess):
            self.link(tail, head, limit, 0)

    def __dealloc__(self):
        PyMem_Free(self.sites)
        PyMem_Free(self.ends)

    def aim(self, quantile):
        """Choose the pinball loss at a quantile, or with None the squared loss."""
        cdef int site
        self.quantile = quantile or 0
        for site in range(self.count):
            self.sites[site].settled = False
        self.settle()

    def solution(self):
        """Each site's value and a bound on its rounding, and each edge's ends, limit and flow."""
        used = np.ones(self.count, dtype=bool)
        used[np.asarray(self.spare)[: self.spares]] = False
        ends = np.asarray(<int[:3 * self.count, :3]><int*>self.ends)[: 2 * self.count, 0]
        tails, heads = ends.reshape(-1, 2)[used].astype(np.int64).T
        limits, flows = np.asarray(self.limits)[used], np.asarray(self.flows)[used]
        return np.array(self.value), np.array(self.error), tails, heads, limits, flows

    def impose(
        self, const int64_t[::1] tails, const int64_t[::1] heads, const double[::1] limits,
        int most_rounds,
    ):
        """Go round until these constraints hold too, and return whether they do.

        Those of earlier calls may lapse.
        """
        cdef Py_ssize_t arc
        cdef int tail, head, site
        cdef Site* sites = self.sites
        cdef double[::1] excess = np.empty(len(limits))
        cdef int64_t[::1] violated
        for _ in range(most_rounds):
            PyErr_CheckSignals()
            for arc in range(len(limits)):
                tail, head = tails[arc], heads[arc]
                excess[arc] = self.value[tail] - self.value[head] - limits[arc]
                excess[arc] -= self.error[tail] + self.error[head]
            violated = np.flatnonzero(np.asarray(excess) > 0)
            if not len(violated):
                return True
            violated = np.take(violated, np.argsort(-np.take(excess, violated), kind="stable"))

            for arc in violated:
                tail, head = tails[arc], heads[arc]
                if sites[tail].root == sites[head].root and (
                    sites[tail].offset - sites[head].offset - limits[arc]
                    > sites[tail].drift + sites[head].drift
                ):
                    self.pivot(tail, head, limits[arc])

            for site in range(self.count):
                sites[site].group = sites[site].root
            for arc in violated:
                tail, head = self.group_of(tails[arc]), self.group_of(heads[arc])
                if tail != head:
                    sites[tail].group = head
                    sites[tail].settled = sites[head].settled = False
                    self.link(tails[arc], heads[arc], limits[arc], 0)
            self.settle()
        return False

    cdef int group_of(self, int site) noexcept:
        while self.sites[site].group != site:
            self.sites[site].group = self.sites[self.sites[site].group].group
            site = self.sites[site].group
        return site

    cdef int link(self, int tail, int head, double limit, double flow) noexcept:
        self.spares -= 1
        cdef int edge = self.spare[self.spares], end, site, ring
        self.limits[edge], self.flows[edge] = limit, flow
        for end in range(2 * edge, 2 * edge + 2):
            site = head if end & 1 else tail
            ring = 2 * self.count + site
            self.ends[end] = End(site, ring, self.ends[ring].after)
            self.ends[self.ends[ring].after].before = end
            self.ends[ring].after = end
        return edge

    cdef void cut(self, int edge) noexcept:
        cdef int end
        for end in range(2 * edge, 2 * edge + 2):
            self.ends[self.ends[end].before].after = self.ends[end].after
            self.ends[self.ends[end].after].before = self.ends[end].before
        self.spare[self.spares] = edge
        self.spares += 1

    cdef inline void hang(self, int end) noexcept:
        """Make the site at this end a child of the one at the other."""
        cdef Site* child = &self.sites[self.ends[end].site]
        child.end, child.parent = end, self.ends[end ^ 1].site
        cdef Site* parent = &self.sites[child.parent]
        child.root, child.depth = parent.root, parent.depth + 1
        child.offset = parent.offset + (1 - 2 * (end & 1)) * self.limits[end >> 1]
        child.drift = parent.drift + ROUNDING * max(fabs(child.offset), fabs(parent.offset))

    cdef int descend(self, int top) noexcept:
        """Hang all that lies below a site, list it in `queue`, parents first, and count it."""
        cdef int size = 1, done = 0, site, end
        self.queue[0] = top
        while done < size:
            site = self.queue[done]
            done += 1
            end = self.ends[2 * self.count + site].after
            while end < 2 * self.count:
                if end != self.sites[site].end:
                    self.hang(end ^ 1)
                    self.queue[size] = self.ends[end ^ 1].site
                    size += 1
                end = self.ends[end].after
        return size

    cdef void pivot(self, int tail, int head, double limit) noexcept:
        """Send flow from tail to head and back through the tree, until an edge runs dry."""
        cdef Site* sites = self.sites
        cdef int[2] climbers = [tail, head]
        cdef int side, end, dry = -1, dry_side = 0, site
        cdef double flow = INFINITY
        while climbers[0] != climbers[1]:
            side = sites[climbers[1]].depth > sites[climbers[0]].depth
            end = sites[climbers[side]].end
            if end & 1 == side and self.flows[end >> 1] < flow:
                flow, dry, dry_side = self.flows[end >> 1], end >> 1, side
            climbers[side] = sites[climbers[side]].parent
        for side in range(2):
            site = head if side else tail
            while site != climbers[0]:
                end = sites[site].end
                self.flows[end >> 1] += -flow if end & 1 == side else flow
                site = sites[site].parent
        self.cut(dry)
        self.hang(2 * self.link(tail, head, limit, flow) + dry_side)
        self.descend(head if dry_side else tail)
        sites[sites[tail].root].settled = False

    cdef void settle(self) noexcept:
        """Cut the trees whose roots are marked as unsettled, until each part is at rest."""
        cdef Site* sites = self.sites
        cdef int site, index, waiting = 0, left
        for index in range(self.count):
            site = self.by_size[index]
            if not sites[sites[site].root].settled:
                self.pending[waiting] = site
                waiting += 1
        while waiting:
            for index in range(waiting):
                sites[self.pending[index]].root = -1
            left = 0
            for index in range(waiting):
                site = self.pending[index]
                if sites[site].root < 0:
                    sites[site].root, sites[site].end, sites[site].depth = site, -1, 0
                    sites[site].offset = sites[site].drift = 0
                    sites[site].settled = self.split(self.descend(site))
                if not sites[sites[site].root].settled:
                    self.pending[left] = site
                    left += 1
            waiting = left

    cdef bint split(self, int size) noexcept:
        """Part the sites in `queue` that would rise above their best level from the others.

        Returns whether the tree stayed whole, in which case its values and flows are final.
        """
        cdef Site* site
        cdef Site* parent
        cdef int index
        cdef bint whole = True
        cdef double flow, level, error, unheld = 0
        level, error = self.pull_to_quantile(size) if self.quantile else self.pull_to_mean(size)
        for index in range(size - 1, 0, -1):
            site = &self.sites[self.queue[index]]
            parent = &self.sites[site.parent]
            flow = -site.pull if site.end & 1 else site.pull
            self.flows[site.end >> 1] = max(flow, 0.0)
            site.blocked = flow < -site.noise
            if site.blocked:
                unheld += site.pull
            else:
                parent.pull += site.pull
                parent.noise += site.noise
        self.sites[self.queue[0]].pull = -unheld  # the same as its sum, with less rounding
        for index in range(size):
            site = &self.sites[self.queue[index]]
            if index == 0 or site.blocked:
                site.rises = site.pull > 0
            else:
                site.rises = self.sites[site.parent].rises
            if index and site.rises != self.sites[site.parent].rises:
                self.cut(site.end >> 1)
                whole = False
        for index in range(size if whole else 0):
            site = &self.sites[self.queue[index]]
            self.value[self.queue[index]] = level + site.offset
            self.error[self.queue[index]] = error + 2 * site.drift
        return whole

    cdef (double, double) pull_to_mean(self, int size) noexcept:
        """Set each site's pull at the best level. Return that level and a bound on its rounding."""
        cdef int index, rows = 0, row
        cdef Site* site
        cdef double total = 0, lost = 0, drift = 0
        for index in range(size):
            site = &self.sites[self.queue[index]]
            for row in range(self.starts[self.queue[index]], self.starts[self.queue[index] + 1]):
                # Compensated, because outliers of both signs may cancel.
                total = add(add(total, self.outcomes[row], &lost), -site.offset, &lost)
                drift += site.drift
                rows += 1
        cdef double level = (total + lost) / rows, error = ROUNDING * fabs(level) + drift / rows
        for index in range(size):
            site = &self.sites[self.queue[index]]
            site.pull = site.noise = 0
            for row in range(self.starts[self.queue[index]], self.starts[self.queue[index] + 1]):
                site.pull += self.outcomes[row] - level - site.offset
                site.noise += ROUNDING * fabs(self.outcomes[row]) + site.drift + error
        return level, error

    cdef (double, double) pull_to_quantile(self, int size) noexcept:
        """Likewise. The rows that lie at the level share what balances all the others."""
        cdef int index, rows = 0, row, below = 0, ties = 0
        cdef Site* site
        cdef double term, drift = 0
        for index in range(size):
            site = &self.sites[self.queue[index]]
            for row in range(self.starts[self.queue[index]], self.starts[self.queue[index] + 1]):
                self.scratch[rows] = self.outcomes[row] - site.offset
                rows += 1
        cdef int rank = min(max(<int>ceil(self.quantile * rows), 1), rows) - 1
        cdef double level = select(&self.scratch[0], rows, rank)
        for row in range(rows):
            below += self.scratch[row] < level
            ties += self.scratch[row] == level
        cdef double share = (self.quantile * rows - below) / ties
        for index in range(size):
            site = &self.sites[self.queue[index]]
            site.pull = site.noise = 0
            for row in range(self.starts[self.queue[index]], self.starts[self.queue[index] + 1]):
                term = self.outcomes[row] - site.offset
                site.pull += self.quantile - (term < level)
                site.noise += ROUNDING
                if term == level:
                    site.pull -= share
                    site.noise += ROUNDING * rows / ties
                    drift = max(drift, site.drift)
        return level, ROUNDING * fabs(level) + drift


cdef inline double add(double first, double second, double* lost) noexcept:
    """The sum. What its rounding takes goes to `lost`, by Knuth's TwoSum."""
    cdef double total = first + second, share = total - first
    lost[0] += (first - (total - share)) + (second - share)
    return total


cdef double select(double* values, int count, int rank) noexcept:
    """The value of a given rank, by Hoare's method. NumPy's costs too much on a tiny tree."""
    cdef int low = 0, high = count - 1, left, right
    cdef double pivot
    while low < high:
        pivot, left, right = values[rank], low, high
        while left <= right:
            while values[left] < pivot:
                left += 1
            while pivot < values[right]:
                right -= 1
            if left <= right:
                values[left], values[right] = values[right], values[left]
                left, right = left + 1, right - 1
        if right < rank:
            low = left
        if rank < left:
            high = right
    return values[rank]
