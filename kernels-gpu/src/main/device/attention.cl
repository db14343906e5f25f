/*
 * Attention by an online softmax. A group takes a tile of the queries of one head through the keys that they see, a tile at a time. Its
 * threads form a square of 16 x 16, in which each has four queries, and some keys or some columns of the values.
 *
 * The weights so far always add up to a half, so no sum can overflow.
 */

#define TILE_QUERIES 64
#define KEYS_EACH (128 / BITS)
#define TILE_KEYS (16 * KEYS_EACH)
#define SLAB_DEPTH 16
#define QUERY_PITCH (TILE_QUERIES + 4)
#define KEY_PITCH (TILE_KEYS + 4)
/* The values come in slabs of 32 columns, and a group takes this many columns at most. */
#define VALUE_COLUMNS 64
#define VALUE_SLABS (VALUE_COLUMNS / 32)

#define EACH_QUERY UNROLL for (int i = 0; i < 4; i++)
#define EACH_KEY UNROLL for (int j = 0; j < KEYS_EACH; j++)

/* A hidden value is passed over, since its weight of 0 would make a NaN of one that is not finite. */
FUNCTION void add_values(int masks, LOCAL const real *weights, LOCAL const real *values, int keys, int visible, real sums[4][2]) {
    for (int first = 0; first < keys; first += 4) {
        UNROLL for (int key = first; key < first + 4; key++) {
            EACH_QUERY {
                real weight = weights[key * QUERY_PITCH + i];
                if (!masks || key < visible + i) {
                    UNROLL for (int c = 0; c < 2; c++) { sums[i][c] = fma(weight, values[key * 32 + c], sums[i][c]); }
                }
            }
        }
    }
}

/* Four numbers describe a tile: its first query, the number of them, its first key, and the keys that its first query sees. */
BOUNDED_KERNEL(BITS == 32 ? 3 : 1)
attention(GLOBAL const int *tiles, int heads, int group, int depth, int cols, int causal, real scale, GLOBAL const real *q, wide q_offset,
          wide q_stride, GLOBAL const real *k, wide k_offset, wide k_stride, GLOBAL const real *v, wide v_offset, wide v_stride,
          GLOBAL real *out, wide out_offset, wide out_stride) {
    LOCAL_ARRAY real slabs[SLAB_DEPTH * (QUERY_PITCH + KEY_PITCH)];
    LOCAL_ARRAY real weights[TILE_KEYS * QUERY_PITCH];
    int bands = (cols - 1) / VALUE_COLUMNS + 1, left = (int)GROUP_ID % bands * VALUE_COLUMNS, head = (int)GROUP_ID / bands % heads;
    GLOBAL const int *tile = tiles + 4 * (wide)((int)GROUP_ID / bands / heads);
    int queries = tile[1], visible = tile[3], seen = causal ? visible + queries - 1 : visible, width = min(cols - left, VALUE_COLUMNS);
    q += q_offset + tile[0] * q_stride + (wide)head * depth;
    k += k_offset + tile[2] * k_stride + (wide)(head / group) * depth;
    v += v_offset + tile[2] * v_stride + (wide)(head / group) * cols + left;
    out += out_offset + tile[0] * out_stride + (wide)head * cols + left;
    int down = THREAD / 16, across = THREAD % 16;
    LOCAL real *key_slab = slabs + SLAB_DEPTH * QUERY_PITCH;

    real greatest[4], total[4], sums[VALUE_SLABS][4][2];
    EACH_QUERY {
        greatest[i] = -GREATEST_FINITE;
        total[i] = 0;
        UNROLL for (int c = 0; c < 2 * VALUE_SLABS; c++) { sums[c / 2][i][c % 2] = 0; }
    }
    for (wide first = 0; first < seen; first += TILE_KEYS) {
        int keys = seen - first < TILE_KEYS ? (int)(seen - first) : TILE_KEYS;
        int own_visible = !causal ? keys : (int)(visible - first < TILE_KEYS ? visible - first : TILE_KEYS) + 4 * down;
        real products[4][KEYS_EACH];
        EACH_QUERY EACH_KEY { products[i][j] = 0; }
        for (int p = 0; p < depth; p += SLAB_DEPTH) {
            real x[4], y[KEYS_EACH];
            EACH_QUERY { x[i] = down + 16 * i < queries && across < depth - p ? q[(down + 16 * i) * q_stride + p + across] : 0; }
            EACH_KEY { y[j] = down + 16 * j < keys && across < depth - p ? k[(first + down + 16 * j) * k_stride + p + across] : 0; }
            BARRIER();
            EACH_QUERY { slabs[across * QUERY_PITCH + down + 16 * i] = x[i]; }
            EACH_KEY { key_slab[across * KEY_PITCH + down + 16 * j] = y[j]; }
            BARRIER();
            UNROLL for (int d = 0; d < SLAB_DEPTH; d++) {
                EACH_QUERY EACH_KEY {
                    products[i][j] =
                        fma(slabs[d * QUERY_PITCH + 4 * down + i], key_slab[d * KEY_PITCH + KEYS_EACH * across + j], products[i][j]);
                }
            }
        }
        BARRIER();
        EACH_QUERY {
            real peak = greatest[i], sum = 0;
            int limit = min(keys, own_visible + (causal ? i : 0));
            EACH_KEY {
                products[i][j] = KEYS_EACH * across + j < limit ? products[i][j] * scale : -INFINITE;
                peak = fmax(peak, products[i][j]);
            }
            peak = team_reduce(FOLD_GREATEST, peak, 16, slabs);
            EACH_KEY { sum += products[i][j] = f_exp_non_positive_inexact(products[i][j] - peak); }
            real kept = first == 0 ? 0 : total[i] * f_exp_non_positive_inexact(greatest[i] - peak);
            greatest[i] = peak;
            total[i] = kept + team_reduce(FOLD_SUM, sum, 16, slabs);
            real factor = total[i] == 0 ? 0 : 1 / total[i];
            EACH_KEY { products[i][j] *= factor / 2; }
            UNROLL for (int c = 0; c < 2 * VALUE_SLABS; c++) { sums[c / 2][i][c % 2] *= kept * factor; }
        }
        EACH_KEY EACH_QUERY { weights[(KEYS_EACH * across + j) * QUERY_PITCH + 4 * down + i] = products[i][j]; }
        UNROLL for (int c = 0; c < VALUE_SLABS; c++) {
            if (32 * c < width) {
                UNROLL for (int key = THREAD / 32; key < TILE_KEYS; key += GROUP / 32) {
                    slabs[key * 32 + THREAD % 32] =
                        key < keys && 32 * c + THREAD % 32 < width ? v[(first + key) * v_stride + 32 * c + THREAD % 32] : 0;
                }
            }
            BARRIER();
            if (32 * c < width && 4 * down < queries && own_visible < keys) {
                add_values(1, weights + 4 * down, slabs + 2 * across, keys, own_visible, sums[c]);
            } else if (32 * c < width && 4 * down < queries) {
                add_values(0, weights + 4 * down, slabs + 2 * across, keys, own_visible, sums[c]);
            }
            BARRIER();
        }
    }
    UNROLL for (int c = 0; c < 2 * VALUE_SLABS; c++) {
        EACH_QUERY {
            int col = c / 2 * 32 + 2 * across + c % 2;
            real x = sums[c / 2][i][c % 2];
            if (4 * down + i < queries && col < width) {
                out[(4 * down + i) * out_stride + col] = fabs(x) < INFINITE ? fmin(fmax(x + x, -GREATEST_FINITE), GREATEST_FINITE) : x;
            }
        }
    }
}
