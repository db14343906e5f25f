// Builds: f32, f64
/*
 * The product of dev.himada.ops.gemm.DenseProduct. Its operands lie in the inner caches, so there is nothing to pack or to
 * prefetch. It takes c a few vectors of columns at a time, each with as many rows as the registers hold sums for.
 */
#include "../simd/simd.h"

/* Sixteen registers hold 12 sums beside b and a, and thirty-two hold 24. */
#define SUMS (TILE_ROWS * TILE_VECTORS)
#define MOST_VECTORS (SUMS == 12 ? 3 : TILE_VECTORS)
#define MOST_ROWS 8

#define EACH_VECTOR UNROLL for (int j = 0; j < vectors; j++)
#define EACH_ROW UNROLL for (int i = 0; i < rows; i++)

struct columns {
    int64_t k;
    int64_t n;
    const cell *b;
    /* Where the last vector starts. If it would be partial, it overlaps the one before, unless it is the only one in c. */
    int64_t last;
};

INLINE void tile(int rows, int vectors, bool partial, struct columns s, const cell *a, cell *c) {
    vec sums[MOST_ROWS][MOST_VECTORS];
    EACH_ROW EACH_VECTOR { sums[i][j] = v_set(0); }
    const cell *b = s.b, *end = a + s.k;
    do {
        vec row[MOST_VECTORS];
        EACH_VECTOR { row[j] = partial ? v_load_part(b, s.n) : v_load_once(b + (j == vectors - 1 ? s.last : j * WIDTH)); }
        EACH_ROW EACH_VECTOR { sums[i][j] = v_multiply_add(v_set(a[i * s.k]), row[j], sums[i][j]); }
        b += s.n;
    } while (++a < end);
    EACH_ROW {
        EACH_VECTOR {
            if (partial) {
                v_store_part(c, s.n, sums[i][j]);
            } else {
                v_store(c + (j == vectors - 1 ? s.last : j * WIDTH), sums[i][j]);
            }
        }
        c += s.n;
    }
}

INLINE void sweep(int vectors, bool partial, struct columns s, int64_t m, const cell *a, cell *c) {
    int rows = (int)least(SUMS / vectors, MOST_ROWS);
    /* A tile of one or two rows is bound by latency, so it is better to end on two tiles of four. */
    for (; m >= rows && (rows != 6 || m != 8); m -= rows, a += rows * s.k, c += rows * s.n) {
        tile(rows, vectors, partial, s, a, c);
    }
    for (; rows > 4 && m >= 4; m -= 4, a += 4 * s.k, c += 4 * s.n) {
        tile(4, vectors, partial, s, a, c);
    }
    if (m == 3) {
        tile(3, vectors, partial, s, a, c);
    } else if (m == 2) {
        tile(2, vectors, partial, s, a, c);
    } else if (m == 1) {
        tile(1, vectors, partial, s, a, c);
    }
}

#define SWEEP(name, vectors, partial) \
    NOINLINE void name(int64_t k, int64_t n, const cell *a, const cell *b, cell *c, int64_t m, int64_t last) { \
        sweep(vectors, partial, (struct columns){k, n, b, vectors == 1 ? 0 : last}, m, a, c); \
    }
SWEEP(sweep_part, 1, true)
SWEEP(sweep_1, 1, false)
SWEEP(sweep_2, 2, false)
#if MOST_VECTORS >= 3
SWEEP(sweep_3, 3, false)
#endif
#if MOST_VECTORS >= 4
SWEEP(sweep_4, 4, false)
#endif

EXPORT dense_kernel KERNEL(matmul_dense);
EXPORT void KERNEL(matmul_dense)(const cell *a, const cell *b, cell *c, int64_t m, int64_t k, int64_t n, int64_t a_offset, int64_t b_offset,
                                 int64_t c_offset) {
    a += a_offset, b += b_offset, c += c_offset;
    if (n <= WIDTH) {
        (n == WIDTH ? sweep_1 : sweep_part)(k, n, a, b, c, m, 0);
        return;
    }
    for (int64_t j = 0; j < n;) {
        int64_t left = (n - j + WIDTH - 1) / WIDTH;
        /* A single vector is never left over, unless the registers allow nothing else. */
        int64_t vectors = left <= MOST_VECTORS ? left : left == TILE_VECTORS + 1 ? TILE_VECTORS - 1 : TILE_VECTORS;
        int64_t last = least(j + vectors * WIDTH, n) - WIDTH - j;
        switch (vectors) {
#if MOST_VECTORS >= 4
        case 4: sweep_4(k, n, a, b + j, c + j, m, last); break;
#endif
#if MOST_VECTORS >= 3
        case 3: sweep_3(k, n, a, b + j, c + j, m, last); break;
#endif
        case 2: sweep_2(k, n, a, b + j, c + j, m, last); break;
        default: sweep_1(k, n, a, b + j + last, c + j + last, m, 0); break;
        }
        j += vectors * WIDTH;
    }
}
