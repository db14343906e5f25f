// Builds: f32, f64
/* The operations of dev.himada.ops.search.Search. */
#include "extreme.h"
#include "row_prefetch.h"

/* Tracking a position in each lane would triple the work, so only the best chunk is noted, and then read again. */
#define CHUNK (33 * WIDTH)

INLINE unsigned matches(bool nan, vec x, vec wanted) { return mask_bits(nan ? v_unordered(x, x) : v_equal(x, wanted)); }

/* Returns the position of the first match from i on. If another thread has changed the data, it is the last. */
INLINE int64_t locate(bool nan, const cell *a, int64_t i, int64_t n, vec wanted) {
    for (; i + 4 * WIDTH < n; i += 4 * WIDTH) {
        uint64_t found = 0;
        UNROLL for (int j = 0; j < 4; j++) { found |= (uint64_t)matches(nan, v_load(a + i + j * WIDTH), wanted) << (j * WIDTH); }
        if (found != 0) {
            return i + __builtin_ctzll(found);
        }
    }
    for (; i < n; i += WIDTH) {
        unsigned found = matches(nan, v_load_part(a + i, least(n - i, WIDTH)), wanted);
        if (found != 0) {
            return least(i + __builtin_ctz(found), n - 1);
        }
    }
    return n - 1;
}

INLINE int64_t position_of_extreme(bool greatest, const cell *a, int64_t n) {
    real best = greatest ? -INFINITE : INFINITE;
    int64_t best_chunk = 0;
    for (int64_t i = 0; i < n; i += CHUNK) {
        struct extreme found = scan_extreme(greatest, a + i, least(n - i, CHUNK));
        if (found.has_nan) {
            return locate(true, a, i, n, found.value);
        }
        bool better = greatest ? found.value[0] > best : found.value[0] < best;
        best_chunk = better ? i : best_chunk;
        best = better ? found.value[0] : best;
    }
    return locate(false, a, best_chunk, n, v_set(best));
}

EXPORT find_kernel KERNEL(argmax);
EXPORT int64_t KERNEL(argmax)(const cell *a, int64_t offset, int64_t n) { return position_of_extreme(true, a + offset, n); }

EXPORT find_kernel KERNEL(argmin);
EXPORT int64_t KERNEL(argmin)(const cell *a, int64_t offset, int64_t n) { return position_of_extreme(false, a + offset, n); }

/* A row within one vector needs no second pass, and no fold of the lanes that it leaves empty. */
INLINE int32_t position_in_vector(bool greatest, const cell *a, int64_t n, unsigned used_bytes) {
    vec x = v_load_padded(a, n, v_set(greatest ? -INFINITE : INFINITE)), best = x;
    UNROLL for (int shift = 5; shift >= 2; shift--) {
        if (1u << shift < used_bytes && 1u << shift < sizeof(vec) && 1u << shift >= sizeof(real)) {
            best = v_extreme(greatest, best, v_swap(best, 1 << shift));
        }
    }
    unsigned nans = matches(true, x, x);
    return __builtin_ctz(nans != 0 ? nans : matches(false, x, best));
}

/* The same for a row of a few vectors, of which the last overlaps the one before. */
INLINE int32_t position_in_vectors(bool greatest, int vectors, const cell *a, int64_t n) {
    vec x[4], best = v_load(a);
    uint64_t nans = 0, found = 0;
    UNROLL for (int j = 0; j < vectors; j++) {
        x[j] = v_load(a + least(j * WIDTH, n - WIDTH));
        best = v_extreme(greatest, best, x[j]);
        nans |= (uint64_t)matches(true, x[j], x[j]) << least(j * WIDTH, n - WIDTH);
    }
    best = v_fold_extreme(greatest, best);
    UNROLL for (int j = 0; j < vectors; j++) { found |= (uint64_t)matches(false, x[j], best) << least(j * WIDTH, n - WIDTH); }
    /* If another thread has changed the data, there may be no match. */
    return __builtin_ctzll((nans != 0 ? nans : found) | 1ull << (n - 1));
}

/* Prefetches cost rows in the cache a quarter of their time, so they start only this far into a matrix. */
#define CACHED_ELEMENTS ((int64_t)(4 << 20) / (int64_t)sizeof(real))

INLINE void positions_in_rows(bool greatest, const cell *a, int64_t stride, int64_t rows, int64_t cols, int32_t *out, int64_t first) {
    for (int64_t row = 0; row < rows; row++, a += stride) {
        if (first * cols > CACHED_ELEMENTS) {
            prefetch_later_row(a, stride, rows, cols);
        }
        out[first + row] = cols > 4 * WIDTH   ? (int32_t)position_of_extreme(greatest, a, cols)
                           : cols > 2 * WIDTH ? position_in_vectors(greatest, 4, a, cols)
                           : cols > WIDTH     ? position_in_vectors(greatest, 2, a, cols)
                           : cols > 4         ? position_in_vector(greatest, a, cols, sizeof(vec))
                                              : position_in_vector(greatest, a, cols, 4 * sizeof(real));
    }
}

EXPORT find_rows_kernel KERNEL(argmax_rows);
EXPORT void KERNEL(argmax_rows)(const cell *a, int64_t offset, int64_t stride, int64_t rows, int64_t cols, int32_t *out, int64_t first) {
    positions_in_rows(true, a + offset, stride, rows, cols, out, first);
}

EXPORT find_rows_kernel KERNEL(argmin_rows);
EXPORT void KERNEL(argmin_rows)(const cell *a, int64_t offset, int64_t stride, int64_t rows, int64_t cols, int32_t *out, int64_t first) {
    positions_in_rows(false, a + offset, stride, rows, cols, out, first);
}

#if HAS_STREAM
/* Scans a few distant parts side by side, then reads the best one again, from the cache. */
INLINE int64_t stream_extreme(bool greatest, const cell *a, int64_t n) {
    int64_t part = (n - 1) / (STREAMS * 2 * WIDTH) * 2 * WIDTH;
    vec extremes[STREAMS];
    UNROLL for (int j = 0; j < STREAMS; j++) { extremes[j] = v_set(greatest ? -INFINITE : INFINITE); }
    mask nans = v_unordered(extremes[0], extremes[0]);
    for (int64_t i = 0; i < part; i += 2 * WIDTH) {
        UNROLL for (int j = 0; j < STREAMS; j++) {
            const cell *at = a + j * part + i;
            prefetch_stream(at);
            prefetch_stream(at + WIDTH);
            vec x = v_load_once(at);
            vec y = v_load_once(at + WIDTH);
            nans = mask_or(nans, v_unordered(x, y));
            extremes[j] = v_extreme(greatest, extremes[j], v_extreme(greatest, x, y));
        }
    }
    int64_t from = STREAMS * part;
    struct extreme best = scan_extreme(greatest, a + from, n - from);
    if (best.has_nan || mask_bits(nans) != 0) {
        return locate(true, a, 0, n, best.value);
    }
    UNROLL for (int j = STREAMS - 1; j >= 0; j--) {
        vec value = v_fold_extreme(greatest, extremes[j]);
        if (greatest ? value[0] >= best.value[0] : value[0] <= best.value[0]) {
            best.value = value;
            from = j * part;
        }
    }
    return locate(false, a, from, n, best.value);
}

EXPORT find_kernel KERNEL(argmax_streaming);
EXPORT int64_t KERNEL(argmax_streaming)(const cell *a, int64_t offset, int64_t n) { return stream_extreme(true, a + offset, n); }

EXPORT find_kernel KERNEL(argmin_streaming);
EXPORT int64_t KERNEL(argmin_streaming)(const cell *a, int64_t offset, int64_t n) { return stream_extreme(false, a + offset, n); }
#endif
