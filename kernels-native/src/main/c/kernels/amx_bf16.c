// Builds: f32
/*
 * The product with bf16 weights on AMX. The second-level cache cannot feed both operands as fast as the tiles multiply them, so a
 * block of weights stays in the first-level cache while a band of rows streams past it.
 */
#include "amx.h"

#if HAS_ENCODED && HAS_AMX
/* The side of the square of sums that four tiles hold. */
#define SQUARE (2 * SIDE)
/* The steps in a block of weights, which then has 32 KB. */
#define BLOCK_STEPS 16
/* The squares in a band. Their sums wait on the stack for the next block. */
#define BAND 4
#define AHEAD_FLOATS 512

PRODUCT_KERNEL(round_bf16_amx) {
    struct product q = *p;
    for (int64_t row = 0; row < q.m; row++) {
        int8_t *to = q.a + (row - row % SIDE) * q.pitch + row % SIDE * 64;
        for (int64_t j = 0; j < q.k; j += DEPTH_STEP, to += TILE_BYTES) {
            uintptr_t coming = (uintptr_t)(q.c + row * q.c_row + j) + AHEAD_FLOATS * sizeof(cell);
            __builtin_prefetch((const void *)coming);
            __builtin_prefetch((const void *)(coming + 64));
            vec halves;
            __asm__("vcvtne2ps2bf16 %1, %2, %0"
                    : "=v"(halves)
                    : "v"(load_activations(&q, row, j)), "v"(load_activations(&q, row, j + WIDTH)));
            v_store((cell *)to, halves);
        }
    }
}

/* The rows of a finished square that are not yet in c. They go there between the next square's steps, which hide their cost. */
struct finished {
    const real *sums;
    int64_t row;
    int64_t rows;
    int64_t column;
};

INLINE void store_some(const struct product *p, const struct product *shared, struct finished *f, int64_t most) {
    int64_t rows = least(f->rows, most);
    if (rows > 0) {
        if (p->activation == ACTIVATION_NONE && f->column + SQUARE <= p->n) {
            store_sums_as(ACTIVATION_NONE, p, f->sums, SQUARE, SQUARE, f->row, rows, f->column);
        } else {
            store_sums(shared, f->sums, SQUARE, f->row, rows, f->column);
        }
        *f = (struct finished){f->sums + rows * SQUARE, f->row + rows, f->rows - rows, f->column};
    }
}

INLINE void load_sums(const struct strips *s, const real *from) {
    LOAD(0, from, SQUARE * sizeof(real));
    LOAD(1, from + SIDE, SQUARE * sizeof(real));
    if (s->rows > SIDE) {
        LOAD(2, from + SIDE * SQUARE, SQUARE * sizeof(real));
        LOAD(3, from + SIDE * SQUARE + SIDE, SQUARE * sizeof(real));
    }
}

/* Adds the steps from `first` to `end` to the square at a row and column. The last steps also fetch its place in c. */
INLINE void sum_square(const struct product *p, const struct product *shared, int64_t row, int64_t column, int64_t first, int64_t end,
                       int64_t rows_per_step, real *sums, struct finished *f) {
    struct strips s = strips_at(p, row, column, 4);
    bool last = end * DEPTH_STEP >= p->k;
    first == 0 ? clear_sums() : load_sums(&s, sums);
    for (int64_t at = first, fetched = last ? 0 : s.rows; at < end; at++) {
        step(false, p, &s, s.a + at * TILE_BYTES, 64, s.weights + at * TILE_BYTES);
        for (int64_t stop = least(fetched + rows_per_step, s.rows); fetched < stop; fetched++) {
            uintptr_t place = (uintptr_t)(p->c + (row + fetched) * p->c_row + column);
            UNROLL for (int line = 0; line < 3; line++) { __builtin_prefetch((const void *)(place + (uintptr_t)(line * 63)), 0, 2); }
        }
        store_some(p, shared, f, rows_per_step);
    }
    store_some(p, shared, f, SQUARE);
    store_tiles(&s, (int8_t *)sums, SQUARE * sizeof(real));
    if (last) {
        *f = (struct finished){sums, row, s.rows, column};
    }
}

PRODUCT_KERNEL(matmul_bf16_amx) {
    const struct product copy = *p;
    real sums[BAND][SQUARE * SQUARE] __attribute__((aligned(64)));
    int64_t steps = (copy.k + DEPTH_STEP - 1) / DEPTH_STEP;
    int64_t blocks = copy.m > SQUARE ? (steps + BLOCK_STEPS - 1) / BLOCK_STEPS : 1, depth = (steps + blocks - 1) / blocks;
    int64_t rows_per_step = (SQUARE + depth - 1) / depth;
    struct finished f = {0};
    CONFIGURE();
    for (int64_t column = 0; column < copy.n; column += SQUARE) {
        for (int64_t top = 0; top < copy.m; top += BAND * SQUARE) {
            for (int64_t first = 0; first < steps; first += depth) {
                for (int64_t i = 0; i < BAND && top + i * SQUARE < copy.m; i++) {
                    sum_square(&copy, p, top + i * SQUARE, column, first, least(first + depth, steps), rows_per_step,
                               sums[blocks > 1 ? i : 0], &f);
                }
            }
        }
    }
    RELEASE();
    store_some(&copy, p, &f, SQUARE);
}
#endif
