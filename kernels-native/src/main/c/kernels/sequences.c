// Builds: f32, f64, exact-if-fused
/* Correlation, running sums and the maxima of runs. */
#include "block.h"
#include "transpose.h"

/* Two multiply-adds a cycle, with a latency of 4, need eight sums. They share each tap. */
#define OUTPUT_VECTORS 8

INLINE void correlate_vectors(int vectors, bool whole, struct block k, int64_t j) {
    int64_t n = least(k.cols - j, WIDTH);
    vec sums[OUTPUT_VECTORS];
    UNROLL for (int v = 0; v < vectors; v++) { sums[v] = v_set(0); }
    for (int64_t i = 0; i < k.rows; i++) {
        vec tap = v_set(k.b[i]);
        UNROLL for (int v = 0; v < vectors; v++) {
            sums[v] = v_multiply_add(tap, v_load_some(whole, k.a + i * k.a_row + j + v * WIDTH, n), sums[v]);
        }
    }
    UNROLL for (int v = 0; v < vectors; v++) { v_store_some(whole, k.out + j + v * WIDTH, n, sums[v]); }
}

BLOCK_KERNEL(correlate) {
    int64_t step = OUTPUT_VECTORS * WIDTH;
    /* The last step overlaps the one before, and writes the same values again. */
    for (int64_t j = 0; k.cols >= step && j < k.cols; j += step) {
        correlate_vectors(OUTPUT_VECTORS, true, k, least(j, k.cols - step));
    }
    for (int64_t j = 0; k.cols < step && j < k.cols; j += WIDTH) {
        correlate_vectors(1, false, k, j);
    }
    return 0;
}

/* A running sum is one chain of additions, so runs go side by side. Here each of WIDTH runs is turned into a lane. */
INLINE void sum_runs_in_lanes(const cell *a, cell *out) {
    vec sums = v_set(0), square[WIDTH];
    for (int64_t i = 0; i < RUNNING_SUM_RUN; i += WIDTH) {
        UNROLL for (int run = 0; run < WIDTH; run++) {
            square[run] = v_load(a + run * RUNNING_SUM_RUN + i);
            if (run * sizeof(vec) % 64 == 0) {
                prefetch_ahead(a + (i + run) * WIDTH);
                prefetch_ahead(out + (i + run) * WIDTH);
            }
        }
        transpose(square);
        UNROLL for (int j = 0; j < WIDTH; j++) { square[j] = sums += square[j]; }
        transpose(square);
        UNROLL for (int run = 0; run < WIDTH; run++) { v_store(out + run * RUNNING_SUM_RUN + i, square[run]); }
    }
}

/* Of the runs that are too few for that, this many go side by side in scalar registers. */
#define RUNS_AT_ONCE 4

INLINE void sum_runs(int runs, const cell *a, cell *out, int64_t n) {
    real sums[RUNS_AT_ONCE] = {0};
    for (int64_t i = 0; i < n; i++) {
        UNROLL for (int run = 0; run < runs; run++) { sums[run] += a[run * RUNNING_SUM_RUN + i]; }
        UNROLL for (int run = 0; run < runs; run++) { out[run * RUNNING_SUM_RUN + i] = sums[run]; }
    }
}

BLOCK_KERNEL(running_sums) {
    int64_t i = 0;
    for (; i + WIDTH * RUNNING_SUM_RUN <= k.cols; i += WIDTH * RUNNING_SUM_RUN) {
        sum_runs_in_lanes(k.a + i, k.out + i);
    }
    for (; i + RUNS_AT_ONCE * RUNNING_SUM_RUN <= k.cols; i += RUNS_AT_ONCE * RUNNING_SUM_RUN) {
        sum_runs(RUNS_AT_ONCE, k.a + i, k.out + i, RUNNING_SUM_RUN);
    }
    for (; i < k.cols; i += RUNNING_SUM_RUN) {
        sum_runs(1, k.a + i, k.out + i, least(k.cols - i, RUNNING_SUM_RUN));
    }
    return 0;
}

BLOCK_KERNEL(add_bases) {
    for (int64_t first = 0; first < k.cols; first += RUNNING_SUM_RUN, k.b += 2) {
        vec high = v_set(k.b[0]), low = v_set(k.b[1]);
        int64_t i = first, end = least(k.cols, first + RUNNING_SUM_RUN);
        for (; i + WIDTH <= end; i += WIDTH) {
            v_store(k.out + i, high + (low + v_load(k.out + i)));
        }
        if (i < end) {
            v_store_part(k.out + i, end - i, high + (low + v_load_part(k.out + i, end - i)));
        }
    }
    return 0;
}

/* A NaN loses every comparison, so it leaves the maximum as it was. */
INLINE vec lane_maxima(const cell *a, int64_t n) {
    vec best = v_set(-INFINITE);
    if (n < WIDTH) {
        return v_greater(v_load_padded(a, n, best), best);
    }
    for (int64_t i = 0; i < n; i += WIDTH) {
        prefetch_ahead(a + i);
        best = v_greater(v_load(a + least(i, n - WIDTH)), best);
    }
    return best;
}

/* Tells a row of NaN from one that has -infinity. */
NOINLINE real lowest_row(const cell *a, int64_t n) {
    for (int64_t i = 0; i < n; i += WIDTH) {
        if (mask_bits(v_equal(v_load_part(a + i, least(n - i, WIDTH)), v_set(-INFINITE))) != 0) {
            return -INFINITE;
        }
    }
    return a[0];
}

INLINE void maxima_of_rows(struct block k, int64_t cols) {
    for (int64_t row = 0; row < k.rows; row++) {
        const cell *a = k.a + row * k.a_row;
        real greatest = v_fold_extreme(true, lane_maxima(a, cols))[0];
        k.out[row] = greatest == -INFINITE ? lowest_row(a, cols) : greatest;
    }
}

/* The usual run of dev.himada.ops.analytics.Largest has a loop of its own. */
BLOCK_KERNEL(row_maxima) {
    if (k.cols == MAXIMA_RUN) {
        maxima_of_rows(k, MAXIMA_RUN);
    } else {
        maxima_of_rows(k, k.cols);
    }
    return 0;
}
