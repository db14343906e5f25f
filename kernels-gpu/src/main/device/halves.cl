/* What surrounds a product of F16 or BF16 matrices, whose sums are f32. The product itself is the vendor's, or that of matmul.cl. */
#if BITS == 32

FUNCTION real load_half(int brain, GLOBAL const unsigned short *halves, wide at) {
    if (brain) {
        return to_real((word)halves[at] << 16);
    }
#ifdef __CUDACC__
    real x;
    asm("cvt.f32.f16 %0, %1;" : "=f"(x) : "h"(halves[at]));
    return x;
#else
    return vload_half(at, (GLOBAL const half *)halves);
#endif
}

KERNEL narrow(int brain, GLOBAL const real *floats, GLOBAL unsigned short *halves, wide length) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i >= length) {
        return;
    }
    real x = floats[i];
    if (brain) {
        word bits = to_word(x);
        halves[i] = (unsigned short)((x != x ? bits | 0x400000 : bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
    } else {
#ifdef __CUDACC__
        asm("cvt.rn.f16.f32 %0, %1;" : "=h"(halves[i]) : "f"(x));
#else
        vstore_half_rte(x, i, (GLOBAL half *)halves);
#endif
    }
}

KERNEL widen(int brain, GLOBAL const unsigned short *halves, wide first, GLOBAL real *floats, wide length) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i < length) {
        floats[i] = load_half(brain, halves, first + i);
    }
}

/* Writes the squared norm of each row, which a team sums. */
KERNEL half_squares(int brain, GLOBAL const unsigned short *halves, wide first_row, int rows, int cols, int team, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    wide row = GROUP_ID * (GROUP / team) + THREAD / team;
    real squares = 0;
    for (int i = THREAD & (team - 1); row < rows && i < cols; i += team) {
        real x = load_half(brain, halves, (first_row + row) * cols + i);
        squares = fma(x, x, squares);
    }
    squares = team_reduce(FOLD_SUM, squares, team, scratch);
    if (row < rows && (THREAD & (team - 1)) == 0) {
        out[row] = squares;
    }
}

/* Turns dot products into cosines or squared distances. */
KERNEL finish_scores(int op, GLOBAL real *scores, wide length, int rows, GLOBAL const real *query_squares, GLOBAL const real *row_squares) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i < length) {
        real xx = query_squares[i / rows], yy = row_squares[i % rows], xy = scores[i];
        real distance = (xx - xy) + (yy - xy);
        scores[i] = op != FOLD_COSINE                    ? (distance < 0 ? 0 : distance)
                    : in_range(xx, 1) && in_range(yy, 1) ? bounded_cosine(xy, sqrt(xx) * sqrt(yy))
                                                         : INFINITE - INFINITE;
    }
}
#endif
