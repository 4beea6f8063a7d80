from libc.stdint cimport int64_t

from .tree cimport Layout

cdef struct Slopes:
    # One entry an output, but two for `pairs` and `limits`.
    const double* allowance
    double* lipschitz
    int64_t* pairs
    double* limits  # scratch
    bint count_repeats
    bint only_downhill  # enough when both samples of every pair get their turn


cdef void raise_to_sample(
    const Layout* layout, Slopes slopes, const double* point, const double* y, int64_t row
) noexcept nogil
