// Builds: f32
/* The product with int8 weights on AMX. */
#include "amx.h"

#if HAS_ENCODED && HAS_AMX
/* Each block has scales of its own, so its sums leave the tiles. They are scaled this many blocks at a time, in registers. */
#define BLOCKS 2
#define BLOCK_BYTES (64 + LONG_BLOCK * PANEL)

INLINE void scale_blocks(int blocks, const struct product *p, const struct strips *s, int64_t first, ints counts[][2 * SIDE][2],
                         real *sums) {
    vec scales[BLOCKS][2];
    UNROLL for (int b = 0; b < blocks; b++) {
        UNROLL for (int j = 0; j < 2; j++) {
            scales[b][j] = v_load((const cell *)(s->weights + j * p->panel_bytes + (first + b) * BLOCK_BYTES));
        }
    }
    const int8_t *headers = s->a + headers_start(p->k) + first * HEADER_BYTES;
    for (int64_t i = 0; i < s->rows; i++, headers += p->pitch, sums += GROUP_COLUMNS) {
        UNROLL for (int j = 0; j < 2; j++) {
            vec total = first > 0 ? v_load(sums + j * SIDE) : v_set(0);
            UNROLL for (int b = 0; b < blocks; b++) {
                total =
                    v_multiply_add(v_from_ints(counts[b][i][j]) * scales[b][j], v_set(*(const cell *)(headers + b * HEADER_BYTES)), total);
            }
            v_store(sums + j * SIDE, total);
        }
    }
}

/* The last tile may reach half its size beyond the weights, where it meets activations of zero. */
INLINE void sum_bytes(const struct product *p, const struct strips *s, real *sums) {
    ints counts[BLOCKS][2 * SIDE][2];
    for (int64_t first = 0, all = (p->k + LONG_BLOCK - 1) / LONG_BLOCK; first < all; first += BLOCKS) {
        int64_t blocks = least(all - first, BLOCKS);
        for (int64_t b = first; b < first + blocks; b++) {
            clear_sums();
            for (int64_t j = 0; j < least(p->k - b * LONG_BLOCK, LONG_BLOCK); j += 64) {
                step(true, p, s, s->a + b * LONG_BLOCK + j, p->pitch, s->weights + b * BLOCK_BYTES + 64 + j * PANEL);
            }
            store_tiles(s, (int8_t *)counts[b - first], sizeof counts[0][0]);
        }
        if (blocks == BLOCKS) {
            scale_blocks(BLOCKS, p, s, first, counts, sums);
        } else {
            for (int64_t b = 0; b < blocks; b++) {
                scale_blocks(1, p, s, first + b, counts + b, sums);
            }
        }
    }
}

INLINE void multiply(const struct product *shared) {
    const struct product copy = *shared, *p = &copy;
    real sums[2 * SIDE * GROUP_COLUMNS] __attribute__((aligned(64)));
    bool outliers = has_outliers(p);
    CONFIGURE();
    for (int64_t column = 0; column < p->n; column += GROUP_COLUMNS) {
        for (int64_t row = 0; row < p->m; row += 2 * SIDE) {
            for (int64_t j = 0; j < least(p->n - column, GROUP_COLUMNS); j += 2 * PANEL) {
                struct strips s = strips_at(p, row, column + j, SIDE);
                sum_bytes(p, &s, sums + j);
            }
            if (outliers) {
                add_outliers(false, p, sums, row, least(p->m - row, 2 * SIDE), column);
            }
            store_sums(shared, sums, GROUP_COLUMNS, row, least(p->m - row, 2 * SIDE), column);
        }
    }
    RELEASE();
}

PRODUCT_SIGNATURE(matmul_int8_vnni);

/* GGUF's blocks are shallower than a tile. */
PRODUCT_KERNEL(matmul_int8_amx) {
    if (p->block == LONG_BLOCK) {
        multiply(p);
    } else {
        KERNEL(matmul_int8_vnni)(p->a, 0, p->pitch, p->weights, 0, p->panel_bytes, p->block, p->m, p->k, p->n, p->c, 0, p->c_row, p->alpha,
                                 p->beta, p->bias, p->bias ? 0 : -1, p->activation);
    }
}
#endif
