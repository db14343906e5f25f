/* The matrix product where there is no vendor's library. A group computes a tile of c, and each thread 8 x 8 of it. */

#define TILE 128
#define DEPTH 8
#define LOADS (TILE * DEPTH / GROUP)

/* Padding keeps the threads that store one column of a slab in different banks. */
#define PITCH (TILE + 4)

/* Adjacent threads load adjacent elements, whichever way the matrix is stored. */
FUNCTION int side_of(int load, int along_depth) {
    return along_depth ? (THREAD + load * GROUP) / DEPTH : (THREAD + load * GROUP) % TILE;
}

FUNCTION int depth_of(int load, int along_depth) {
    return along_depth ? (THREAD + load * GROUP) % DEPTH : (THREAD + load * GROUP) / TILE;
}

FUNCTION real fetch(GLOBAL const real *from, int along_depth, int load, wide side, int sides, wide depth, int k) {
    wide i = side + side_of(load, along_depth);
    wide p = depth + depth_of(load, along_depth);
    return i < sides && p < k ? from[along_depth ? i * k + p : p * sides + i] : 0;
}

/* A thread's rows and columns are two runs of four, which it reads from a slab as vectors. */
FUNCTION int spread(int thread, int i) { return i / 4 * (TILE / 2) + thread * 4 + i % 4; }

KERNEL matmul(
    int m, int k, int n, GLOBAL const real *a, int a_transposed, GLOBAL const real *b, int b_transposed, real alpha,
    real beta, GLOBAL real *c) {
    LOCAL_ARRAY real a_slab[DEPTH * PITCH];
    LOCAL_ARRAY real b_slab[DEPTH * PITCH];
    int tiles_across = (n - 1) / TILE + 1;
    wide top = (wide)((int)GROUP_ID / tiles_across) * TILE;
    wide left = (wide)((int)GROUP_ID % tiles_across) * TILE;

    real sums[8][8];
    UNROLL for (int i = 0; i < 64; i++) { sums[i / 8][i % 8] = 0; }
    real next_a[LOADS], next_b[LOADS];
    UNROLL for (int j = 0; j < LOADS; j++) {
        next_a[j] = fetch(a, !a_transposed, j, top, m, 0, k);
        next_b[j] = fetch(b, b_transposed, j, left, n, 0, k);
    }
    for (wide depth = 0; depth < k; depth += DEPTH) {
        UNROLL for (int j = 0; j < LOADS; j++) {
            a_slab[depth_of(j, !a_transposed) * PITCH + side_of(j, !a_transposed)] = next_a[j];
            b_slab[depth_of(j, b_transposed) * PITCH + side_of(j, b_transposed)] = next_b[j];
        }
        BARRIER();
        /* The next slab is on its way while this one is multiplied. */
        UNROLL for (int j = 0; j < LOADS; j++) {
            next_a[j] = fetch(a, !a_transposed, j, top, m, depth + DEPTH, k);
            next_b[j] = fetch(b, b_transposed, j, left, n, depth + DEPTH, k);
        }
        for (int p = 0; p < DEPTH; p++) {
            real x[8], y[8];
            UNROLL for (int i = 0; i < 8; i++) {
                x[i] = a_slab[p * PITCH + spread(THREAD / 16, i)];
                y[i] = b_slab[p * PITCH + spread(THREAD % 16, i)];
            }
            UNROLL for (int i = 0; i < 64; i++) { sums[i / 8][i % 8] = fma(x[i / 8], y[i % 8], sums[i / 8][i % 8]); }
        }
        BARRIER();
    }
    UNROLL for (int i = 0; i < 64; i++) {
        wide row = top + spread(THREAD / 16, i / 8);
        wide col = left + spread(THREAD % 16, i % 8);
        if (row < m && col < n) {
            real sum = sums[i / 8][i % 8];
            c[row * n + col] = beta == 0 ? alpha * sum : fma(alpha, sum, beta * c[row * n + col]);
        }
    }
}

/* The order of Activation. */
enum { AS_IT_IS, BY_RELU, BY_GELU, BY_SILU };

/* Adds the bias and applies the activation, after either this product or a vendor's. */
KERNEL activate(GLOBAL real *c, wide length, int n, GLOBAL const real *bias, int activation) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i < length) {
        real x = bias ? c[i] + bias[i % n] : c[i];
        c[i] = activation == BY_RELU ? greater(x, 0) : activation == BY_GELU ? gelu(x) : activation == BY_SILU ? silu(x) : x;
    }
}
