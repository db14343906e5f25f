// Builds: f32, f64
/* The layer norm and the RMS norm of dev.himada.ops.rows.Rowwise. */
#include "sum.h"

/* Each pass over a row ends in a slow division or root. Doing a few cached rows pass by pass overlaps those. */
#define ROWS_AT_ONCE 8
#define CACHED_ELEMENTS (16384 / (int64_t)sizeof(real))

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

INLINE real mean_of(const cell *row, int64_t n) { return sum_of(ELEMENT, row, row, n) / (real)n; }

INLINE double mean_square(const cell *row, real mean, real start, int64_t n) {
    return sum_series((struct series){.term = DEVIATION, .a = row, .b = row, .shift = v_set(mean), .start = start}, n) / (double)n;
}

/* SQUARES_START cannot change a variance that is this large. */
#define LEAST_VARIANCE (64 * FRACTION_SCALE * LEAST_NORMAL)

/* dev.himada.ops.rows.Standardizer explains these limits and the repairs below. */
#define EPSILON (1 / FRACTION_SCALE)
#define TOLERANCE (TOLERATED_EPSILONS * EPSILON)
#define GREATEST_MEAN (GREATEST_FINITE * EPSILON / 4)
#define LIFT (0x1p31f / EPSILON)

INLINE bool has_subnormal_mean(real sum, int64_t n) { return sum != 0 && __builtin_fabs(sum) < LEAST_NORMAL * (real)n; }

INLINE bool is_far(double mean, double squares) {
    double far = mean / FAR_DEVIATIONS;
    return far * far > squares && far * far > LEAST_NORMAL;
}

INLINE double scaled_epsilon(double epsilon, double factor) {
    double scaled = epsilon * factor * factor;
    return epsilon != 0 && scaled == 0 ? __DBL_DENORM_MIN__ : scaled;
}

/* Writes (row - mean) * factor, and returns where it is. */
NOINLINE const cell *rewrite(const cell *row, real mean, real factor, cell *out, int64_t n) {
    rescale_row((struct rescaling){.mean = v_set(mean), .factor = v_set(factor)}, row, out, n);
    return out;
}

NOINLINE void repair_row(const cell *row, real mean, bool centred, double epsilon, const cell *gain, const cell *shift, cell *out,
                         int64_t n) {
    bool tiny = centred && has_subnormal_mean(sum_of(ELEMENT, row, row, n), n) && mean_square(row, 0, 0, n) * (double)n < 1;
    if (tiny || !(__builtin_fabs(mean) < GREATEST_MEAN)) {
        real factor = tiny ? LIFT : 1 / (VARIANCE_STEP * VARIANCE_STEP);
        row = rewrite(row, 0, factor, out, n);
        epsilon = scaled_epsilon(epsilon, factor);
        mean = mean_of(row, n);
    }
    if (__builtin_isnan(mean)) {
        rewrite(row, mean, 1, out, n);
        return;
    }
    double mean_size = centred ? __builtin_fabs(mean) + LEAST_NORMAL : 0;
    row = rewrite(row, mean, 1, out, n);
    double squares;
    for (int repair = 0; squares = mean_square(row, 0, 0, n), repair < MOST_REPAIRS; repair++) {
        if (squares + epsilon < LEAST_NORMAL || squares + epsilon == INFINITE) {
            real factor = squares + epsilon < LEAST_NORMAL ? VARIANCE_STEP : 1 / VARIANCE_STEP;
            rewrite(row, 0, factor, out, n);
            epsilon = scaled_epsilon(epsilon, factor);
            mean_size *= factor;
        } else {
            real error = is_far(mean_size, squares) ? mean_of(row, n) : 0;
            mean_size = __builtin_fabs(error);
            if (!(mean_size > TOLERANCE * __builtin_sqrt(squares < LEAST_NORMAL ? LEAST_NORMAL : squares))) {
                break;
            }
            rewrite(row, error, 1, out, n);
        }
    }
    vec factor = v_set((real)(1 / __builtin_sqrt(squares + epsilon)));
    rescale_row((struct rescaling){v_set(0), factor, gain, shift}, row, out, n);
}

/* The factors of some rows, and a bit for each row that needs a repair instead. */
struct statistics {
    real means[WIDTH > ROWS_AT_ONCE ? WIDTH : ROWS_AT_ONCE];
    real factors[WIDTH > ROWS_AT_ONCE ? WIDTH : ROWS_AT_ONCE];
    unsigned unsound;
};

INLINE void measure_rows(struct statistics *s, const cell *from, int64_t stride, int64_t count, int64_t cols, bool centred,
                         double epsilon) {
    s->unsound = 0;
    for (int64_t i = 0; i < count; i++) {
        real sum = centred ? sum_of(ELEMENT, from + i * stride, from + i * stride, cols) : 0;
        s->means[i] = sum / (real)cols;
        s->unsound |= (unsigned)has_subnormal_mean(sum, cols) << i;
    }
    for (int64_t i = 0; i < count; i++) {
        double squares = mean_square(from + i * stride, s->means[i], SQUARES_START, cols), variance = squares + epsilon;
        s->factors[i] = (real)(1 / __builtin_sqrt(variance));
        if (__builtin_expect(!(variance >= LEAST_VARIANCE && variance < INFINITE) || is_far(s->means[i], squares), false)) {
            s->unsound |= 1u << i;
        }
    }
}

/* Does the same for up to WIDTH rows that each fit a vector, with a lane for each row. */
INLINE void measure_short_rows(struct statistics *s, const cell *from, int64_t stride, int64_t count, int64_t cols, bool centred,
                               double epsilon) {
    vec v[WIDTH], sums = v_set(0);
    if (centred) {
        UNROLL for (int i = 0; i < WIDTH; i++) { v[i] = v_load_part(from + least(i, count - 1) * stride, cols); }
        sums = fold_rows(v, cols);
    }
    vec means = sums / (real)cols;
    v_store(s->means, means);
    UNROLL for (int i = 0; i < WIDTH; i++) {
        vec deviations = v_keep_where(mask_first(cols), v_load_part(from + least(i, count - 1) * stride, cols) - s->means[i]);
        v[i] = deviations * deviations;
    }
    vec squares = fold_rows(v, cols) / (real)cols, variances = squares + (real)epsilon, far = means / (real)FAR_DEVIATIONS;
    v_store(s->factors, 1 / v_sqrt(variances));
    s->unsound = ~mask_bits(v_below(variances, v_set(INFINITE))) | mask_bits(v_below(variances, v_set(LEAST_VARIANCE)))
                 | mask_bits(v_below(v_greater(squares, v_set(LEAST_NORMAL)), far * far))
                 | (mask_bits(v_below(v_set(0), v_abs(sums))) & mask_bits(v_below(v_abs(sums), v_set(LEAST_NORMAL * (real)cols))));
}

/* The RMS norm is the layer norm about a mean of zero. Summing deviations in a second pass avoids cancellation. */
EXPORT norm_kernel KERNEL(norm);
EXPORT void KERNEL(norm)(const cell *in, int64_t in_offset, int64_t in_stride, cell *out, int64_t out_offset, int64_t out_stride,
                         int64_t rows, int64_t cols, const cell *gain, int64_t gain_offset, const cell *shift, int64_t shift_offset,
                         double epsilon, bool centred, bool has_gain, bool has_shift) {
    struct rescaling r = {.gain = has_gain ? gain + gain_offset : 0, .shift = has_shift ? shift + shift_offset : 0};
    int64_t group = cols <= WIDTH ? WIDTH : cols * ROWS_AT_ONCE <= CACHED_ELEMENTS ? ROWS_AT_ONCE : 1;
    for (int64_t first = 0; first < rows && cols > 0; first += group) {
        int64_t count = least(rows - first, group);
        const cell *from = in + in_offset + first * in_stride;
        struct statistics s;
        if (cols <= WIDTH) {
            measure_short_rows(&s, from, in_stride, count, cols, centred, epsilon);
        } else {
            measure_rows(&s, from, in_stride, count, cols, centred, epsilon);
        }
        for (int64_t i = 0; i < count; i++) {
            cell *to = out + out_offset + (first + i) * out_stride;
            if (__builtin_expect(s.unsound >> i & 1, false)) {
                repair_row(from + i * in_stride, s.means[i], centred, epsilon, r.gain, r.shift, to, cols);
            } else {
                r.mean = v_set(s.means[i]);
                r.factor = v_set(s.factors[i]);
                rescale_row(r, from + i * in_stride, to, cols);
            }
        }
    }
}
