// Builds: f32, f64
/*
 * Solves a small and ordinary system in one call, since separate steps would take longer to call than to run. It gives up on anything
 * else, and the blocked solver then scales it, falls back or names the fault.
 *
 * Each row of the work holds a row of a, and then its right-hand sides. Beside the caller's are some random ones, whose solutions
 * estimate the condition as they do in Factorization. No method here is changed by the scales of the columns, so those only enter that.
 */
#include "block.h"

/* The ordinals of dev.himada.ops.solve.Solver.Method. */
enum { DECLINED = -1, CHOLESKY = 1, LU, QR };

#define PROBES 4
#define ROOM (SMALL_ROOM_ROWS * SMALL_ROOM_COLS)
#define SIDES (WIDTH > SMALL_SIDES + PROBES ? WIDTH : SMALL_SIDES + PROBES)

/* Four probes give less than a thirtieth of the condition about once in a million, and thirty times this is not yet singular. */
#define MOST_CONDITION BY_TYPE(0x1p13f, 0x1p40)

/* While the squared norm of each column is within this factor of 1, nothing that matters overflows or underflows. */
#define MODERATE BY_TYPE(0x1p40f, 0x1p400)

/* The most that elimination may multiply the squared norm of a column by. */
#define MOST_GROWTH 64

typedef real row[(SMALL_ROWS + WIDTH - 1) / WIDTH * WIDTH + SIDES];

_Static_assert(SMALL_ROWS * SMALL_SIDES * sizeof(real) + 63 + (SMALL_ROWS + 1) * sizeof(row) <= ROOM * sizeof(real), "the work fits");

#define EACH_VECTOR(c, from, to) for (int64_t c = (from) & -WIDTH; c < (to); c += WIDTH)

INLINE void add_multiple(real *to, real factor, const real *from, int64_t first, int64_t end) {
    EACH_VECTOR(c, first, end) { v_store(to + c, v_multiply_add(v_set(factor), v_load(from + c), v_load(to + c))); }
}

INLINE bool is_upper(const cell *a, int64_t row_stride, int64_t col_stride, int64_t n) {
    for (int64_t i = 1; i < n; i++) {
        for (int64_t j = 0; j < i; j++) {
            if (a[i * row_stride + j * col_stride] != 0) {
                return false;
            }
        }
    }
    return true;
}

INLINE int method_of(struct block k) {
    if (k.rows > k.cols) {
        return QR;
    } else if (is_upper(k.a, k.a_row, 1, k.rows) || is_upper(k.a, 1, k.a_row, k.rows)) {
        return DECLINED;
    }
    for (int64_t i = 0; i < k.rows; i++) {
        for (int64_t j = 0; j < i; j++) {
            if (k.a[i * k.a_row + j] != k.a[j * k.a_row + i]) {
                return LU;
            }
        }
        if (!(k.a[i * k.a_row + i] > 0)) {
            return LU;
        }
    }
    return CHOLESKY;
}

/* This is Cholesky's method without its roots. It keeps only the upper triangle up to date. */
INLINE bool eliminate_symmetric(row *w, int64_t n, int64_t end) {
    for (int64_t j = 0; j < n; j++) {
        if (!(w[j][j] > 0)) {
            return false;
        }
        real factor = -1 / w[j][j];
        for (int64_t i = j + 1; i < n; i++) {
            add_multiple(w[i], w[j][i] * factor, w[j], i, end);
        }
    }
    return true;
}

INLINE void eliminate(row *w, int64_t n, int64_t end) {
    for (int64_t j = 0; j < n - 1; j++) {
        int64_t pivot = j;
        real peak = 0;
        for (int64_t i = j; i < n; i++) {
            real size = BY_TYPE(__builtin_fabsf, __builtin_fabs)(w[i][j]);
            pivot = size > peak ? i : pivot;
            peak = size > peak ? size : peak;
        }
        real factor = -1 / w[pivot][j];
        EACH_VECTOR(c, j, end) {
            vec v = v_load(w[pivot] + c);
            v_store(w[pivot] + c, v_load(w[j] + c));
            v_store(w[j] + c, v);
        }
        for (int64_t i = j + 1; i < n; i++) {
            add_multiple(w[i], w[i][j] * factor, w[j], j, end);
        }
    }
}

/* Applies Householder's reflections. It needs one more row. */
INLINE void reflect(row *w, int64_t m, int64_t n, int64_t end) {
    for (int64_t j = 0; j < n; j++) {
        real *products = w[m];
        EACH_VECTOR(c, j, end) {
            vec sum = v_set(0);
            for (int64_t i = j; i < m; i++) {
                sum = v_multiply_add(v_set(w[i][j]), v_load(w[i] + c), sum);
            }
            v_store(products + c, sum);
        }
        real norm = v_sqrt(v_set(products[j]))[0], diagonal = w[j][j] < 0 ? norm : -norm, first = w[j][j] - diagonal;
        real factor = 1 / (diagonal * first);
        add_multiple(products, -diagonal, w[j], j, end);
        add_multiple(w[j], first * factor, products, j, end);
        for (int64_t i = j + 1; i < m; i++) {
            add_multiple(w[i], w[i][j] * factor, products, j, end);
        }
    }
}

/* The probes follow the chaotic map p -> 1 - 2p², whose values are uncorrelated and have a variance of 1/2. */
static const real FIRST_PROBES[16] = {[SMALL_SIDES] = 0.3141f, -0.8271f, 0.6173f, -0.1423f}, PROBED[16] = {[SMALL_SIDES] = 1, 1, 1, 1};

INLINE void load(struct block k, int64_t count, row *w, int64_t side, real *squares) {
    EACH_VECTOR(c, 0, side) {
        vec sum = v_set(0);
        for (int64_t i = 0; i < k.rows; i++) {
            vec v = v_load_some(c + WIDTH <= k.cols, k.a + i * k.a_row + c, k.cols - c);
            v_store(w[i] + c, v);
            sum = v_multiply_add(v, v, sum);
        }
        v_store(squares + c, sum);
    }
    EACH_VECTOR(c, 0, SIDES) {
        vec sum = v_set(0), probes = v_load(FIRST_PROBES + c);
        for (int64_t i = 0; i < k.rows; i++) {
            vec v = c < count ? v_load_part(k.b + i * count + c, least(count - c, WIDTH)) : v_set(0);
            v_store(w[i] + side + c, v + probes);
            sum = v_multiply_add(v, v, sum);
            probes = v_multiply_add(probes * -2, probes, v_load(PROBED + c));
        }
        v_store(squares + side + c, sum);
    }
}

INLINE bool are_moderate(const real *squares, int64_t n) {
    bool moderate = true;
    for (int64_t j = 0; j < n; j++) {
        moderate &= squares[j] > 1 / MODERATE && squares[j] < MODERATE;
    }
    return moderate;
}

INLINE bool has_grown(row *w, int64_t n, const real *squares) {
    uint64_t grown = 0;
    EACH_VECTOR(c, 0, n) {
        vec sum = v_set(0);
        for (int64_t i = 0; i < least(c + WIDTH, n); i++) {
            sum = v_multiply_add(v_load(w[i] + c), v_load(w[i] + c), sum);
        }
        grown |= mask_bits(v_below(v_load(squares + c) * MOST_GROWTH, sum));
    }
    return grown;
}

/* Replaces the right-hand sides by the solutions, and returns the square of the estimated condition. */
INLINE real substitute(row *w, int64_t n, int64_t side, const real *squares) {
    vec total = v_set(0);
    EACH_VECTOR(c, 0, SIDES) {
        vec x = v_set(0);
        for (int64_t i = n - 1; i >= 0; i--) {
            vec rest = v_load(w[i] + side + c);
            for (int64_t p = n - 1; p > i + 1; p--) {
                rest = v_multiply_add(-v_set(w[i][p]), v_load(w[p] + side + c), rest);
            }
            /* The last solution is still in its register. */
            x = v_multiply_add(v_set(i + 1 < n ? -w[i][i + 1] : 0), x, rest) / v_set(w[i][i]);
            v_store(w[i] + side + c, x);
            total = v_multiply_add(x * v_load(PROBED + c), x * squares[i], total);
        }
    }
    return v_fold_sum(total)[0] * 2 / PROBES;
}

/* With more rows than the stack has room for, out has no gaps and starts an array of ROOM elements, whose rest holds the work. */
BLOCK_KERNEL(small_system) {
    _Alignas(64) row stack[SMALL_STACK_ROWS + 1], squares;
    row *w = k.rows <= SMALL_STACK_ROWS ? stack : (row *)(((uintptr_t)(k.out + SMALL_ROWS * SMALL_SIDES) + 63) & -(uintptr_t)64);
    int64_t n = k.cols, count = (int64_t)k.pivot, side = round_up(n, WIDTH), end = side + SIDES;
    int method = method_of(k);
    if (method == DECLINED) {
        return DECLINED;
    }
    load(k, count, w, side, squares);
    if (method == LU) {
        eliminate(w, n, end);
    } else if (method == QR) {
        reflect(w, k.rows, n, end);
    } else if (!eliminate_symmetric(w, n, end)) {
        return DECLINED;
    }
    if (!are_moderate(squares, n) || !are_moderate(squares + side, count) || (method == LU && has_grown(w, n, squares))
        || !(substitute(w, n, side, squares) < MOST_CONDITION * MOST_CONDITION)) {
        return DECLINED;
    }
    for (int64_t j = 0; j < count; j++) {
        for (int64_t i = 0; i < n; i++) {
            k.out[i * k.out_row + j] = w[i][side + j];
        }
    }
    return method;
}
