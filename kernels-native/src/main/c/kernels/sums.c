// Builds: f32, f64, exact
/* The sums of dev.himada.ops.reduce.Reduction. */
#include "sum.h"

EXPORT pair_kernel KERNEL(dot);
EXPORT double KERNEL(dot)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return sum_of(PRODUCT, a + a_offset, b + b_offset, n);
}

#if !EXACT
EXPORT fold_kernel KERNEL(squares);
EXPORT double KERNEL(squares)(const cell *a, int64_t offset, int64_t n) {
    return sum_series((struct series){.term = SQUARE, .a = a + offset, .b = a + offset, .start = SQUARES_START}, n);
}
#endif

EXPORT pair_kernel KERNEL(squared_distance);
EXPORT double KERNEL(squared_distance)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return sum_of(DISTANCE, a + a_offset, b + b_offset, n);
}

EXPORT fold_kernel KERNEL(sum);
EXPORT double KERNEL(sum)(const cell *a, int64_t offset, int64_t n) { return sum_of(ELEMENT, a + offset, a + offset, n); }

#if HAS_STREAM && !EXACT
/* Each accumulator keeps to one of a few distant parts, which are read side by side. */
INLINE real stream_sum(enum term term, const cell *a, const cell *b, int64_t n) {
    struct series s = {.term = term, .a = a, .b = b};
    int parts = term == ELEMENT ? STREAMS : STREAMS / 2;
    int each = ACCUMULATORS / parts;
    int64_t part = n / LANES * each * WIDTH;
    real total = 0;
    for (int64_t i = 0; i < part;) {
        vec sums[ACCUMULATORS] = {0};
        for (int64_t end = least(part, i + BLOCK / parts); i < end; i += each * WIDTH) {
            UNROLL for (int j = 0; j < ACCUMULATORS; j++) {
                int64_t at = j / each * part + i + j % each * WIDTH;
                prefetch_stream(a + at);
                if (term != ELEMENT) {
                    prefetch_stream(b + at);
                }
                sums[j] = add_whole(s, sums[j], at);
            }
        }
        total += fold_sums(sums);
    }
    return total + sum_block(s, parts * part, n, false);
}

EXPORT pair_kernel KERNEL(dot_streaming);
EXPORT double KERNEL(dot_streaming)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return stream_sum(PRODUCT, a + a_offset, b + b_offset, n);
}

EXPORT pair_kernel KERNEL(squared_distance_streaming);
EXPORT double KERNEL(squared_distance_streaming)(const cell *a, int64_t a_offset, const cell *b, int64_t b_offset, int64_t n) {
    return stream_sum(DISTANCE, a + a_offset, b + b_offset, n);
}

EXPORT fold_kernel KERNEL(sum_streaming);
EXPORT double KERNEL(sum_streaming)(const cell *a, int64_t offset, int64_t n) { return stream_sum(ELEMENT, a + offset, a + offset, n); }
#endif
