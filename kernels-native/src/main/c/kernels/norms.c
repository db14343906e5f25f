// Builds: f32, f64
/* The layer norm and the RMS norm of dev.himada.ops.rows.Rowwise. */
#include "sum.h"

/* Each pass over a row ends in a slow division or root. Doing a few cached rows pass by pass overlaps those. */
#define GROUP 8
#define GROUP_ELEMENTS (16384 / (int64_t)sizeof(real))

struct rescaling {
    vec mean;
    vec factor;
    const cell *gain;
    const cell *shift;
};

INLINE vec load(const cell *p, int64_t n) { return n == WIDTH ? v_load(p) : v_load_part(p, n); }

INLINE vec rescale(struct rescaling r, const cell *in, int64_t i, int64_t n) {
    vec x = (load(in + i, n) - r.mean) * r.factor;
    if (r.gain && r.shift) {
        return v_multiply_add(x, load(r.gain + i, n), load(r.shift + i, n));
    }
    return r.gain ? x * load(r.gain + i, n) : r.shift ? x + load(r.shift + i, n) : x;
}

INLINE void rescale_row(struct rescaling r, const cell *in, cell *out, int64_t n) {
    int64_t i = 0;
    for (; i + WIDTH <= n; i += WIDTH) {
        v_store(out + i, rescale(r, in, i, WIDTH));
    }
    if (i < n) {
        v_store_part(out + i, n - i, rescale(r, in, i, n - i));
    }
}

/* The RMS norm is the layer norm about a mean of zero. Summing deviations in a second pass avoids cancellation. */
EXPORT void KERNEL(norm)(const cell *in, int64_t in_offset, int64_t in_stride, cell *out, int64_t out_offset,
                         int64_t out_stride, int64_t rows, int64_t cols, const cell *gain, int64_t gain_offset,
                         const cell *shift, int64_t shift_offset, double epsilon, bool centred, bool has_gain,
                         bool has_shift) {
    struct rescaling r = {.gain = has_gain ? gain + gain_offset : 0, .shift = has_shift ? shift + shift_offset : 0};
    int64_t group = cols * GROUP <= GROUP_ELEMENTS ? GROUP : 1;
    for (int64_t first = 0; first < rows && cols > 0; first += group) {
        int64_t count = least(rows - first, group);
        const cell *from = in + in_offset + first * in_stride;
        real means[GROUP], factors[GROUP];
        for (int64_t i = 0; i < count; i++) {
            const cell *row = from + i * in_stride;
            means[i] = centred ? sum_of(ELEMENT, row, row, cols) / (real)cols : 0;
        }
        for (int64_t i = 0; i < count; i++) {
            const cell *row = from + i * in_stride;
            struct series deviations = {.term = DEVIATION, .a = row, .b = row, .shift = v_set(means[i])};
            factors[i] = (real)(1 / __builtin_sqrt(sum_series(deviations, cols) / (double)cols + epsilon));
        }
        for (int64_t i = 0; i < count; i++) {
            r.mean = v_set(means[i]);
            r.factor = v_set(factors[i]);
            rescale_row(r, from + i * in_stride, out + out_offset + (first + i) * out_stride, cols);
        }
    }
}
