// Builds: f32
/* The kernels of dev.himada.ops.encoded.RowScan, which says how each format's query is laid out. */
#include "../simd/encoded.h"
#include "operations.h"

#if HAS_ENCODED
enum format { F16, BF16, U8, U4, Q8_0, Q4_0, INT8, INT4, BITS_PLANES, BITS_HAMMING };

#define AHEAD_BYTES 1024
#define EACH_ROW UNROLL for (int r = 0; r < 4; r++)

struct scan {
    const int8_t *query;
    int32_t query_sum;
    int64_t cols;
    const int8_t *rows[4];
    /* The rows to prefetch, which may lie outside the operand. */
    uintptr_t coming[4];
};

INLINE void prefetch_rows(const struct scan *s, int64_t at) {
    EACH_ROW { __builtin_prefetch((const void *)(s->coming[r] + (uintptr_t)at)); }
}

/* Returns vector number `part` of the 32 values that start at a byte. */
INLINE vec decode(enum format format, const int8_t *p, int part) {
    int64_t j = part * WIDTH;
    switch (format) {
    case F16: return v_load_f16(p + 2 * j);
    case BF16: return v_load_bf16(p + 2 * j);
    case U8: return v_from_ints(i_load_unsigned(p + j));
    case Q8_0: return v_widen(p + 2 + j) * v_set_f16(p);
    default: return v_from_ints((i_load_unsigned(p + 2 + j % 16) >> (j < 16 ? 0 : 4) & 15) - 8) * v_set_f16(p);
    }
}

INLINE void add_terms(int sum, vec q, vec x, vec *sums, vec *squares) {
    *sums = sum == TILES_SQUARED_DISTANCES ? v_multiply_add(q - x, q - x, *sums) : v_multiply_add(q, x, *sums);
    *squares = v_multiply_add(x, x, *squares);
}

INLINE void sum_floats(enum format format, int sum, const struct scan *s, vec *totals, vec *norms) {
    const cell *query = (const cell *)s->query;
    int64_t size = format == U8 ? 1 : 2, step = format == Q8_0 ? 34 : format == Q4_0 ? 18 : 32 * size;
    vec sums[4] = {0}, squares[4] = {0};
    int64_t j = 0;
    for (int64_t at = 0; j + 32 <= s->cols; j += 32, at += step) {
        prefetch_rows(s, at);
        UNROLL for (int part = 0; part < 32 / WIDTH; part++) {
            vec q = v_load_once(query + j + part * WIDTH);
            EACH_ROW { add_terms(sum, q, decode(format, s->rows[r] + at, part), sums + r, squares + r); }
        }
    }
    for (; format <= U8 && j < s->cols; j += WIDTH) {
        /* The last vector ends with the row, and leaves out what has been summed. */
        int64_t from = least(j, s->cols - WIDTH);
        mask seen = mask_first(j - from);
        vec q = v_zero_where(seen, v_load(query + from));
        EACH_ROW { add_terms(sum, q, v_zero_where(seen, decode(format, s->rows[r] + from * size, 0)), sums + r, squares + r); }
    }
    *totals = v_fold_sums(sums, 4);
    *norms = v_fold_sums(squares, 4);
}

INLINE void sum_nibbles(int sum, const struct scan *s, vec *totals, vec *norms) {
    int64_t half = s->cols / 2;
    vec sums[4] = {0}, squares[4] = {0};
    for (int64_t j = 0; j < half; j += WIDTH) {
        prefetch_rows(s, j);
        int64_t from = least(j, half - WIDTH);
        mask seen = mask_first(j - from);
        UNROLL for (int low = 0; low < 2; low++) {
            vec q = v_zero_where(seen, v_load((const cell *)s->query + low * half + from));
            EACH_ROW {
                ints bytes = i_load_unsigned(s->rows[r] + from);
                vec x = v_from_ints(low ? bytes & 15 : bytes >> 4);
                add_terms(sum, q, sum == TILES_DOTS ? x : v_zero_where(seen, x), sums + r, squares + r);
            }
        }
    }
    *totals = v_fold_sums(sums, 4);
    *norms = v_fold_sums(squares, 4);
}

/* Rows of codes are Himada's own: they hold no -128, and the bytes after one can be read. Those meet zeros in the query. */
INLINE four_ints sum_codes(enum format format, bool extended, const struct scan *s) {
    int64_t bytes = format == INT8 ? s->cols : (s->cols + 1) / 2;
    const int8_t *second_half = s->query + round_up(bytes, QUERY_PADDING);
    ints sums[4] = {0};
    for (int64_t line = 0; line < bytes; line += 64) {
        prefetch_rows(s, line);
        UNROLL for (int part = 0; part < 64 / VECTOR_BYTES; part++) {
            int64_t j = line + part * VECTOR_BYTES;
            ints q = i_load(s->query + j);
            EACH_ROW {
                ints x = i_load(s->rows[r] + j);
                if (format == INT4) {
                    ints low = i_nibble_dot(extended, i_set(0), i_low_nibbles(x), q);
                    sums[r] += i_nibble_sums(extended, i_nibble_dot(extended, low, i_high_nibbles(x), i_load(second_half + j)));
                } else {
                    /* Without the extension, the four rows share the work that is done on the first operand. */
                    sums[r] = extended ? i_byte_dot(true, sums[r], x, q) : i_byte_dot(false, sums[r], q, x);
                }
            }
        }
    }
    return i_fold_four(sums) - (format == INT4 ? 8 : BYTE_BIAS(extended)) * s->query_sum;
}

INLINE int32_t count_word(enum format format, uint64_t x, const int8_t *query, int64_t plane, bool last) {
    typedef uint64_t loose_word __attribute__((aligned(1), may_alias));
#define PLANE(b) (*(const loose_word *)(query + (b) * plane))
#define COUNT(b) __builtin_popcountll(PLANE(b) & x)
    return format == BITS_HAMMING ? __builtin_popcountll((x ^ PLANE(0)) & (last ? PLANE(1) : ~0ull))
                                  : COUNT(0) + 2 * COUNT(1) + 4 * COUNT(2) - 8 * COUNT(3);
}

#if HAS_BIT_COUNT
INLINE ints count_vector(enum format format, ints x, const int8_t *query, int64_t plane) {
#define PLANES(b) i_load(query + (b) * plane)
#define COUNTS(b) i_count_bits(PLANES(b) & x)
    return format == BITS_HAMMING ? i_count_bits((x ^ PLANES(0)) & PLANES(1)) : COUNTS(0) + 2 * COUNTS(1) + 4 * COUNTS(2) - 8 * COUNTS(3);
}

/* For rows of one vector, folding the lanes costs more than counting. Their sums fit 16 bits, so two rows share each fold. */
INLINE void scan_short_bits(enum format format, const struct scan *s, uintptr_t rows, int64_t stride, int64_t count,
                            const int32_t *restrict ids, double *restrict out) {
    typedef double four_doubles __attribute__((vector_size(32), aligned(1), may_alias));
    int64_t bytes = (s->cols + 7) / 8;
    for (int64_t i = 0; i < count; i += 8) {
        ints sums[4] = {0};
        UNROLL for (int r = 7; r >= 0; r--) {
            uintptr_t row = rows + (uintptr_t)(ids[least(i + r, count - 1)] * stride);
            __builtin_prefetch((const void *)(row + 2 * AHEAD_BYTES));
            sums[r % 4] =
                sums[r % 4] * 65536 + count_vector(format, (ints)o_load_part((const int8_t *)row, bytes), s->query, QUERY_PADDING);
        }
        four_ints both = i_fold_four(sums), high = (both + 32768) >> 16, halves[2] = {both - high * 65536, high};
        UNROLL for (int h = 0; h < 2; h++) {
            ((four_doubles *)(out + i))[h] =
                __builtin_convertvector(format == BITS_PLANES ? 2 * halves[h] - s->query_sum : halves[h], four_doubles);
        }
    }
}
#endif

INLINE four_ints count_bits(enum format format, bool extended __attribute__((unused)), const struct scan *s) {
    int64_t bytes = (s->cols + 7) / 8, plane = round_up(bytes, QUERY_PADDING);
#if HAS_BIT_COUNT
    if (extended) {
        ints sums[4] = {0};
        for (int64_t j = 0; j < bytes; j += VECTOR_BYTES) {
            prefetch_rows(s, j);
            EACH_ROW {
                sums[r] += count_vector(format, (ints)o_load_part(s->rows[r] + j, least(bytes - j, VECTOR_BYTES)), s->query + j, plane);
            }
        }
        return i_fold_four(sums);
    }
#endif
    int32_t sums[4] = {0};
    int64_t whole = s->cols / 64 * 8;
    for (int64_t j = 0; j < bytes; j += 64) {
        prefetch_rows(s, j);
    }
    for (int64_t j = 0; j < whole; j += 8) {
        EACH_ROW {
            uint64_t x;
            __builtin_memcpy(&x, s->rows[r] + j, sizeof x);
            sums[r] += count_word(format, x, s->query + j, plane, false);
        }
    }
    if (whole < bytes) {
        EACH_ROW { sums[r] += count_word(format, load_few_bytes(s->rows[r] + whole, bytes - whole), s->query + whole, plane, true); }
    }
    return (four_ints){sums[0], sums[1], sums[2], sums[3]};
}

/* Takes a row from each quarter of the list at a time, since memory serves four streams faster than one. */
INLINE void scan(enum format format, bool extended, int sum, struct scan s, uintptr_t rows, int64_t stride, int64_t count,
                 const int32_t *ids, double *out) {
#if HAS_BIT_COUNT
    if (format >= BITS_PLANES && extended && s.cols <= 8 * VECTOR_BYTES) {
        scan_short_bits(format, &s, rows, stride, count, ids, out);
        return;
    }
#endif
    int64_t quarter = (count + 3) / 4, last = count - 1, ahead = 1 + AHEAD_BYTES / (stride + 1);
    /* After neighbouring rows, the next call most likely starts at the next one. A graph search lists a few rows from anywhere. */
    bool continues = count > 1 && ids[last] - ids[0] == last;
    ahead = continues || quarter > 2 * ahead ? ahead : 1;
    for (int64_t i = 0; i < quarter; i++) {
        int64_t at[4];
        EACH_ROW {
            at[r] = least(i + r * quarter, last);
            s.rows[r] = (const int8_t *)(rows + (uintptr_t)(ids[at[r]] * stride));
            int64_t coming = i + ahead < quarter || !continues ? ids[least(at[r] + ahead, last)] : ids[at[r]] + ahead + 3 * quarter;
            s.coming[r] = rows + (uintptr_t)(coming * stride);
        }
        if (format < INT8) {
            vec totals, norms;
            format == U4 ? sum_nibbles(sum, &s, &totals, &norms) : sum_floats(format, sum, &s, &totals, &norms);
            EACH_ROW {
                out[at[r]] = totals[r];
                if (sum == TILES_DOTS_AND_NORMS) {
                    out[SCORE_NORMS + at[r]] = norms[r];
                }
            }
        } else {
            four_ints totals = format <= INT4 ? sum_codes(format, extended, &s) : count_bits(format, extended, &s);
            totals = format == BITS_PLANES ? 2 * totals - s.query_sum : totals;
            EACH_ROW { out[at[r]] = totals[r]; }
        }
    }
}

#define SCAN(name, format, extended) \
    EXPORT scan_kernel KERNEL(name); \
    EXPORT int32_t KERNEL(name)(const int8_t *queries, const int8_t *matrix, int64_t offset, int64_t stride, int64_t cols, int64_t count, \
                                const int32_t *ids, double *out, int32_t sum, int32_t query_offset, int32_t query_sum) { \
        struct scan s = {.query = queries + query_offset, .query_sum = query_sum, .cols = cols}; \
        uintptr_t rows = (uintptr_t)matrix + (uintptr_t)offset; \
        if (format >= INT8 || sum == TILES_DOTS) { \
            scan(format, extended, TILES_DOTS, s, rows, stride, count, ids, out); \
        } else if (sum == TILES_DOTS_AND_NORMS) { \
            scan(format, extended, TILES_DOTS_AND_NORMS, s, rows, stride, count, ids, out); \
        } else { \
            scan(format, extended, TILES_SQUARED_DISTANCES, s, rows, stride, count, ids, out); \
        } \
        return 0; \
    }

SCAN(scan_f16, F16, false)
SCAN(scan_bf16, BF16, false)
SCAN(scan_u8, U8, false)
SCAN(scan_u4, U4, false)
SCAN(scan_q8_0, Q8_0, false)
SCAN(scan_q4_0, Q4_0, false)
SCAN(scan_int8, INT8, false)
SCAN(scan_int4, INT4, false)
SCAN(scan_bits, BITS_PLANES, false)
SCAN(scan_hamming, BITS_HAMMING, false)
#ifdef EXTENDED
SCAN(EXTENDED(scan_int8), INT8, true)
SCAN(EXTENDED(scan_int4), INT4, true)
#endif
#if HAS_BIT_COUNT
SCAN(scan_bits_vpopcntdq, BITS_PLANES, true)
SCAN(scan_hamming_vpopcntdq, BITS_HAMMING, true)
#endif
#endif
