/* What the kernels of dev.himada.ops.gemm.EncodedTiles share. dev.himada.internal.encoding.EncodedPanels has the layout of the weights. */
#pragma once

#include "../simd/encoded.h"
#include "functions.h"

#if HAS_ENCODED
/* A block of integer weights starts with one line of scales. A row of activations has its codes, padded with zeros to whole lines,
   and then a header for each block: its scale, and the sum of its codes. Its outliers come last, and their codes are zero. */
#define HEADER_BYTES 8
INLINE int64_t headers_start(int64_t k) { return round_up(k, 64); }

struct __attribute__((packed, may_alias)) outliers {
    int32_t count;
    struct __attribute__((packed, may_alias)) outlier {
        int32_t depth;
        real value;
    } list[];
};

struct product {
    /* The rounded activations, in a layout of the kernel's own, with `pitch` bytes for each row. */
    int8_t *a;
    int64_t pitch;
    /* A kernel that rounds finds the scales of n channels here, which are none or all. */
    const int8_t *weights;
    int64_t panel_bytes;
    int64_t block;
    int64_t m;
    int64_t k;
    int64_t n;
    /* The result, or for a kernel that rounds, the activations. */
    cell *c;
    int64_t c_row;
    real alpha;
    real beta;
    const cell *bias;
    int activation;
};

#define PRODUCT_SIGNATURE(name) \
    EXPORT encoded_kernel KERNEL(name); \
    EXPORT void KERNEL(name)(int8_t *a, int64_t a_offset, int64_t pitch, const int8_t *weights, int64_t weights_offset, \
                             int64_t panel_bytes, int64_t block, int64_t m, int64_t k, int64_t n, cell *c, int64_t c_offset, \
                             int64_t c_row, double alpha, double beta, const cell *bias, int64_t bias_offset, int32_t activation)

/* Defines an exported kernel. The body that follows has its operands in p. */
#define PRODUCT_KERNEL(name) NAMED_PRODUCT_KERNEL(name)
#define NAMED_PRODUCT_KERNEL(name) \
    INLINE void run_##name(const struct product *p); \
    PRODUCT_SIGNATURE(name) { \
        run_##name(&(struct product){a + a_offset, pitch, weights + weights_offset, panel_bytes, block, m, k, n, c + c_offset, c_row, \
                                     (real)alpha, (real)beta, bias_offset < 0 ? 0 : bias + bias_offset, activation}); \
    } \
    INLINE void run_##name(const struct product *p)

/* Returns a vector of the activations in a row, with zeros beyond its end. */
INLINE vec load_activations(const struct product *p, int64_t row, int64_t at) {
    const cell *from = p->c + row * p->c_row;
    return at + WIDTH <= p->k ? v_load(from + at) : at < p->k ? v_load_part(from + at, p->k - at) : v_set(0);
}

/* Rounds to the nearest bf16, ties to even, which is left in the high half of each lane. */
INLINE words round_to_bf16(vec x) {
    words bits = (words)x;
    return (words)v_select(v_unordered(x, x), (vec)(bits | 0x400000), (vec)(bits + 0x7FFF + (bits >> 16 & 1))) & 0xFFFF0000;
}

INLINE void store_bf16(int8_t *to, vec x) {
    typedef uint16_t halves __attribute__((vector_size(sizeof(vec) / 2), aligned(1), may_alias));
    *(halves *)to = __builtin_convertvector(round_to_bf16(x) >> 16, halves);
}

INLINE struct outliers *outliers_of(const struct product *p, int64_t row) {
    return (struct outliers *)(p->a + row * p->pitch + headers_start(p->k) + round_up(p->k, DEPTH_STEP) / DEPTH_STEP * HEADER_BYTES);
}

INLINE bool has_outliers(const struct product *p) {
    int32_t any = 0;
    for (int64_t row = 0; row < p->m; row++) {
        any |= outliers_of(p, row)->count;
    }
    return any != 0;
}

/* Adds the products of the outliers of some rows to the sums of a group, in f32, while its weights are still in the cache. */
INLINE void add_outliers(bool nibbles, const struct product *p, real *sums, int64_t row, int64_t rows, int64_t column) {
    for (; rows > 0; rows--, row++, sums += GROUP_COLUMNS) {
        const struct outliers *outliers = outliers_of(p, row);
        if (outliers->count == 0) {
            continue;
        }
        const int8_t *group = p->weights + column / PANEL * p->panel_bytes;
        int block_shift = __builtin_ctzll((uint64_t)p->block), line_shift = nibbles ? 3 : 2;
        vec totals[GROUP_COLUMNS / WIDTH];
        UNROLL for (int j = 0; j < GROUP_COLUMNS / WIDTH; j++) { totals[j] = v_load(sums + j * WIDTH); }
        for (int32_t i = 0; i < outliers->count; i++) {
            int64_t depth = outliers->list[i].depth, block = depth >> block_shift;
            const int8_t *scales = group + 64 * (block + (block << block_shift >> line_shift));
            const int8_t *codes = group + 64 * (block + 1 + (depth >> line_shift));
            int bit = (int)(8 * (depth & 3) + (nibbles ? depth & 4 : 0));
            vec x = v_set(outliers->list[i].value);
            UNROLL for (int j = 0; j < GROUP_COLUMNS / WIDTH; j++) {
                int64_t at = j * WIDTH / PANEL * p->panel_bytes + j * WIDTH % PANEL * 4;
                ints line = i_load(codes + at), code = nibbles ? (line >> bit & 15) - 8 : (ints)((words)line << (24 - bit)) >> 24;
                totals[j] = v_multiply_add(v_from_ints(code) * v_load((const cell *)(scales + at)), x, totals[j]);
            }
        }
        UNROLL for (int j = 0; j < GROUP_COLUMNS / WIDTH; j++) { v_store(sums + j * WIDTH, totals[j]); }
    }
}

INLINE void store_sums_as(int activation, const struct product *shared, const real *sums, int64_t width, int64_t columns, int64_t row,
                          int64_t rows, int64_t column) {
    struct product p = *shared;
    for (cell *c = p.c + row * p.c_row + column; rows > 0; rows--, c += p.c_row, sums += width) {
        for (int64_t j = 0; j < columns; j += WIDTH) {
            bool whole = j + WIDTH <= columns;
            vec x = v_load(sums + j) * v_set(p.alpha);
            if (p.beta != 0) {
                x = v_multiply_add(v_set(p.beta), whole ? v_load(c + j) : v_load_part(c + j, columns - j), x);
            }
            if (p.bias) {
                x += whole ? v_load(p.bias + column + j) : v_load_part(p.bias + column + j, columns - j);
            }
            x = activation == ACTIVATION_NONE   ? x
                : activation == ACTIVATION_RELU ? f_relu(x)
                : activation == ACTIVATION_GELU ? f_gelu(x)
                                                : f_silu(x);
            v_store_part(c + j, whole ? WIDTH : columns - j, x);
        }
    }
}

/* Finishes some rows of up to `width` columns, whose sums lie that far apart. */
__attribute__((unused)) NOINLINE void store_sums(const struct product *p, const real *sums, int64_t width, int64_t row, int64_t rows,
                                                 int64_t column) {
    int64_t columns = least(p->n - column, width);
    if (p->activation == ACTIVATION_NONE) {
        store_sums_as(ACTIVATION_NONE, p, sums, width, columns, row, rows, column);
    } else {
        store_sums_as(p->activation, p, sums, width, columns, row, rows, column);
    }
}
#endif
