"""Branch-free arithmetic, written so that a compiler can vectorise a loop around it."""

from libc.stdint cimport INT64_MAX, int64_t, uint64_t
from libc.string cimport memcpy

cdef extern from *:
    """
    #if !(defined(__x86_64__) && defined(__GLIBC__) && __has_attribute(target_clones))
    #define CLONES
    #elif __GNUC__ >= 12
    #define CLONES target_clones("arch=x86-64-v4", "avx2", "default")
    #else
    #define CLONES target_clones("avx512f", "avx2", "default")
    #endif
    #define DISPATCHED __attribute__((flatten, CLONES)) void
    """
    # The return type of a function that is compiled once for each instruction set, with all
    # that it calls inlined. The loader picks the best one for the CPU.
    ctypedef void dispatched "DISPATCHED"
    int count_bits "__builtin_popcountll" (uint64_t mask) noexcept nogil
    int lowest_bit "__builtin_ctzll" (uint64_t mask) noexcept nogil


cdef inline int64_t to_bits(double value) noexcept nogil:
    cdef int64_t bits = 0
    memcpy(&bits, &value, 8)
    return bits


cdef inline double from_bits(int64_t bits) noexcept nogil:
    cdef double value = 0
    memcpy(&value, &bits, 8)
    return value


cdef inline int64_t in_order(int64_t bits) noexcept nogil:
    """Make the bits of doubles compare as the doubles do, or undo that."""
    return bits ^ INT64_MAX if bits < 0 else bits


cdef inline double least(const double* values, int width) noexcept nogil:
    # Compilers vectorise a minimum over integers, but not one over doubles.
    cdef int64_t result = INT64_MAX
    cdef int lane
    for lane in range(width):
        result = min(result, in_order(to_bits(values[lane])))
    return from_bits(in_order(result))


cdef inline uint64_t positive_lanes(const double* values, int width) noexcept nogil:
    cdef uint64_t lane, mask = 0
    for lane in range(<uint64_t>width):
        mask |= <uint64_t>(values[lane] > 0) << lane
    return mask


cdef inline int largest_positive(const double* values, int width, uint64_t skip) noexcept nogil:
    """The lane of the largest positive value outside the bit mask `skip`, or -1.

    The lane's number rides in the value's last bits, so near ties may go either way.
    """
    cdef int64_t key, best = 0
    cdef uint64_t lane, sign = (<uint64_t>1) << 63
    for lane in range(<uint64_t>width):
        key = (to_bits(values[lane]) & -width) | lane | ((skip << (63 - lane)) & sign)
        best = max(best, key)
    return best & (width - 1) if best >= width else -1


cdef inline double power(double base, double exponent) noexcept nogil:
    """base ** exponent, for base >= 0 and a result that does not overflow.

    libm's pow does not vectorise, and is many times slower. The relative error is a few
    ulps times max(1, |log(result)|).
    """
    cdef double log_two = 0.6931471805599453, two_to_52 = 4503599627370496.0
    cdef int64_t root_half = to_bits(0.7071067811865476), fraction = ((<int64_t>1) << 52) - 1
    cdef bint subnormal = base < 1e-300
    cdef int term

    # base = mantissa * 2**twos, with the mantissa between sqrt(1/2) and sqrt(2).
    cdef uint64_t bits = to_bits(base * two_to_52 if subnormal else base) + to_bits(1.0) - root_half
    cdef double mantissa = from_bits((bits & fraction) + root_half)
    cdef double twos = from_bits((bits >> 52) | to_bits(two_to_52)) - (two_to_52 + 1023)
    twos -= 52.0 if subnormal else 0.0

    # log(mantissa) = 2 artanh(ratio)
    cdef double ratio = (mantissa - 1) / (mantissa + 1), series = 0
    for term in range(10):
        series = series * (ratio * ratio) + 1.0 / (19 - 2 * term)
    cdef double logarithm = max(exponent * (twos + ratio * series * (2 / log_two)), -1022.0)

    # Adding 1.5 * 2**52 rounds to an integer, and leaves that integer in the last bits.
    cdef double rounded = logarithm + 1.5 * two_to_52
    cdef double rest = (logarithm - (rounded - 1.5 * two_to_52)) * log_two
    cdef double factorial = 6227020800.0
    series = 0
    for term in range(13):
        series = series * rest + 1 / factorial
        factorial /= 13 - term
    series = (series * rest + 1) * from_bits((<uint64_t>to_bits(rounded) + 1023) << 52)
    return series if base > 0 else 0.0
