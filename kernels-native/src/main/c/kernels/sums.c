/* The sums of dev.himada.spi.kernel.Reduction. */
#include "sum.h"

EXPORT double KERNEL(dot)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return sum_of(PRODUCT, a + a_offset, b + b_offset, n);
}

EXPORT double KERNEL(squared_distance)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return sum_of(DISTANCE, a + a_offset, b + b_offset, n);
}

EXPORT double KERNEL(sum)(const cell *a, int64_t offset, int64_t n) {
    return sum_of(ELEMENT, a + offset, a + offset, n);
}

#if HAS_STREAM && !EXACT
INLINE real stream_sum(enum term term, const cell *a, const cell *b, int64_t n) {
    return sum_series((struct series){.term = term, .a = a, .b = b, .streaming = true}, n);
}

EXPORT double KERNEL(dot_streaming)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return stream_sum(PRODUCT, a + a_offset, b + b_offset, n);
}

EXPORT double KERNEL(squared_distance_streaming)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset,
                                                 int64_t n) {
    return stream_sum(DISTANCE, a + a_offset, b + b_offset, n);
}

EXPORT double KERNEL(sum_streaming)(const cell *a, int64_t offset, int64_t n) {
    return stream_sum(ELEMENT, a + offset, a + offset, n);
}
#endif
