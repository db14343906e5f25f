/* The matrix product where there is no vendor's library. A group computes a tile of c, and each thread 8 x 8 of it. */

#define TILE 128

/* A slab is 32 bytes deep, so that two of each factor fit the 32 KB of local memory that every OpenCL device has. */
#define DEPTH (32 * 8 / BITS)
#define LOADS (TILE * DEPTH / GROUP)

/* Padding keeps the threads that store one column of a slab in different banks. */
#define PITCH (TILE + 4)
#define SLAB (DEPTH * PITCH)

/*
 * Where a thread finds its LOADS elements of each slab of a factor, and where it puts them. Adjacent threads load
 * adjacent elements, whichever way the factor is stored, so a thread's own are evenly spaced along its side or depth.
 */
typedef struct {
    GLOBAL const real *from;
    wide from_step, slab_step;
    int to, to_step;
    int depth, depth_step;
    int loads;
} slab_loader;

FUNCTION slab_loader loader_of(GLOBAL const real *factor, int along_depth, wide first_side, int sides, int k) {
    int side = along_depth ? THREAD / DEPTH : THREAD % TILE;
    int side_step = along_depth ? GROUP / DEPTH : 0;
    wide side_stride = along_depth ? k : 1, depth_stride = along_depth ? 1 : sides;
    int sides_left = (int)(sides - first_side) - side;
    slab_loader f;
    f.depth = along_depth ? THREAD % DEPTH : THREAD / TILE;
    f.depth_step = along_depth ? 0 : GROUP / TILE;
    f.from = factor + (first_side + side) * side_stride + f.depth * depth_stride;
    f.from_step = side_step * side_stride + f.depth_step * depth_stride;
    f.slab_step = DEPTH * depth_stride;
    f.to = f.depth * PITCH + side;
    f.to_step = f.depth_step * PITCH + side_step;
    f.loads = sides_left <= 0 ? 0 : along_depth ? (sides_left - 1) / (GROUP / DEPTH) + 1 : LOADS;
    return f;
}

/* Loads from the next slab, with zeros beyond the factor's side and beyond the depth that is left. */
FUNCTION void fetch(slab_loader *f, int depth_left, real *next) {
    GLOBAL const real *from = f->from;
    UNROLL for (int j = 0; j < LOADS; j++, from += f->from_step) {
        next[j] = j < f->loads && f->depth + j * f->depth_step < depth_left ? *from : 0;
    }
    f->from += f->slab_step;
}

/* A thread's rows and columns are two runs of four, which it reads from a slab as vectors. */
FUNCTION int tile_index(int thread, int i) { return i / 4 * (TILE / 2) + thread * 4 + i % 4; }

/* If there is a flag, it does nothing unless that has the mark. */
BOUNDED_KERNEL(BITS == 32 ? 2 : 1)
matmul(int m, int k, int n, GLOBAL const real *a, int a_transposed, GLOBAL const real *b, int b_transposed, real alpha, real beta,
       GLOBAL real *c, wide b_offset, GLOBAL const int *flag, int mark) {
    if (flag && *flag != mark) {
        return;
    }
    b += b_offset;
    LOCAL_ARRAY real a_slabs[2 * SLAB];
    LOCAL_ARRAY real b_slabs[2 * SLAB];
    int tiles_across = (n - 1) / TILE
    +1;
    wide top = (wide)((int)GROUP_ID / tiles_across) * TILE;
    wide left = (wide)((int)GROUP_ID % tiles_across) * TILE;
    slab_loader a_loader = loader_of(a, !a_transposed, top, m, k), b_loader = loader_of(b, b_transposed, left, n, k);
    /* Each 32 threads form a block of 4 x 8, which reads the fewest different elements. */
    int down = THREAD / 64 * 4 + THREAD % 32 / 8, across = THREAD / 32 % 2 * 8 + THREAD % 8;

    real sums[8][8];
    UNROLL for (int i = 0; i < 64; i++) { sums[i / 8][i % 8] = 0; }
    real next_a[LOADS], next_b[LOADS];
    fetch(&a_loader, k, next_a);
    fetch(&b_loader, k, next_b);
    for (int depth_left = k, slab = 0; depth_left > 0; depth_left -= DEPTH, slab ^= 1) {
        LOCAL real *a_slab = a_slabs + slab * SLAB, *b_slab = b_slabs + slab * SLAB;
        UNROLL for (int j = 0; j < LOADS; j++) { a_slab[a_loader.to + j * a_loader.to_step] = next_a[j]; }
        UNROLL for (int j = 0; j < LOADS; j++) { b_slab[b_loader.to + j * b_loader.to_step] = next_b[j]; }
        BARRIER();
        /* The next slab is on its way while this one is multiplied. */
        fetch(&a_loader, depth_left - DEPTH, next_a);
        fetch(&b_loader, depth_left - DEPTH, next_b);
        UNROLL for (int p = 0; p < DEPTH; p++) {
            real x[8], y[8];
            UNROLL for (int i = 0; i < 8; i++) { x[i] = a_slab[p * PITCH + tile_index(down, i)]; }
            UNROLL for (int i = 0; i < 8; i++) { y[i] = b_slab[p * PITCH + tile_index(across, i)]; }
            /* Odd rows go backwards, so that each product can reuse a register that the last one read. */
            UNROLL for (int i = 0; i < 64; i++) {
                int row = i / 8, col = row % 2 ? 7 - i % 8 : i % 8;
                sums[row][col] = fma(x[row], y[col], sums[row][col]);
            }
        }
    }
    UNROLL for (int i = 0; i < 64; i++) {
        wide row = top + tile_index(down, i / 8);
        wide col = left + tile_index(across, i % 8);
        if (row < m && col < n) {
            real sum = sums[i / 8][i % 8];
            c[row * n + col] = beta == 0 ? alpha * sum : fma(alpha, sum, beta * c[row * n + col]);
        }
    }
}

/* Adds the bias and applies the activation, after either this product or a vendor's. A split product's factor comes first, unless its flag has the mark. If there are halves, they get the result. */
KERNEL activate(GLOBAL real *c, wide length, int n, int col_step, GLOBAL const real *bias, int activation, real factor,
                GLOBAL const int *flag, int mark, int stored, GLOBAL half_bits *halves) {
    factor = flag && *flag != mark ? factor : 1;
    unsigned int col = bias ? (unsigned int)(MAP_FIRST % n) : 0;
    int left = MAP_LEFT(length);
    real x[MAP_EACH];
    UNROLL for (int j = 0; j < MAP_EACH; j++) { x[j] = j * GROUP < left ? c[MAP_FIRST + j * GROUP] * factor : 0; }
    UNROLL for (int j = 0; bias && j < MAP_EACH; j++) {
        x[j] += bias[col];
        col = col + col_step < (unsigned int)n ? col + col_step : col + col_step - n;
    }
    if (activation == ACTIVATION_RELU) {
        UNROLL for (int j = 0; j < MAP_EACH; j++) { x[j] = f_relu(x[j]); }
    } else if (activation == ACTIVATION_GELU) {
        UNROLL for (int j = 0; j < MAP_EACH; j++) { x[j] = f_gelu(x[j]); }
    } else if (activation == ACTIVATION_SILU) {
        UNROLL for (int j = 0; j < MAP_EACH; j++) { x[j] = f_silu(x[j]); }
    }
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        if (j * GROUP < left && halves) {
            store_half(stored, halves, MAP_FIRST + j * GROUP, (float)x[j]);
        } else if (j * GROUP < left) {
            c[MAP_FIRST + j * GROUP] = x[j];
        }
    }
}
