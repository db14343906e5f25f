/* What surrounds a product of F16 or BF16 matrices, whose sums are f32. The product itself is the vendor's, or that of matmul.cl. */
#if BITS == 32

KERNEL narrow(int stored, GLOBAL const real *floats, GLOBAL half_bits *halves, wide length) {
    real x[MAP_EACH];
    UNROLL for (int j = 0; j < MAP_EACH; j++) { x[j] = MAP_FIRST + j * GROUP < length ? floats[MAP_FIRST + j * GROUP] : 0; }
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        if (MAP_FIRST + j * GROUP < length) {
            store_half(stored, halves, MAP_FIRST + j * GROUP, x[j]);
        }
    }
}

KERNEL widen(int stored, GLOBAL const half_bits *halves, wide first, GLOBAL real *floats, wide length) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i < length) {
        floats[i] = load_element(stored, halves, first + i);
    }
}

/* Writes the squared norm of each row, which a team sums. */
KERNEL half_squares(int stored, GLOBAL const half_bits *halves, wide first_row, int rows, int cols, int team, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    wide row = GROUP_ID * (GROUP / team) + THREAD / team;
    real squares = row_squares(stored, halves, (first_row + row) * cols, row < rows ? cols : 0, team, scratch);
    if (row < rows && (THREAD & (team - 1)) == 0) {
        out[row] = squares;
    }
}

/*
 * Turns dot products into cosines or squared distances. A product errs by about an epsilon of the squares for every 16 columns, so a
 * distance that is too small a part of them is summed again from its differences.
 */
KERNEL finish_scores(int op, GLOBAL real *scores, wide length, int rows, GLOBAL const real *query_squares, GLOBAL const real *squares,
                     int stored, GLOBAL const half_bits *queries, GLOBAL const half_bits *matrix, wide first_row, int cols) {
    wide i = GROUP_ID * GROUP + THREAD;
    if (i >= length) {
        return;
    }
    real xx = query_squares[i / rows], yy = squares[i % rows], xy = scores[i];
    running_sum distance = {(xx - xy) + (yy - xy), 0};
    if (op == FOLD_COSINE) {
        scores[i] = in_range(xx, 1) && in_range(yy, 1) ? bounded_cosine(xy, sqrt(xx) * sqrt(yy)) : NOT_A_NUMBER;
        return;
    } else if (!(distance.total >= (xx + yy) * (real)(cols / 16 + 8) / 128 && distance.total < INFINITE)) {
        distance.total = 0;
        for (int j = 0; j < cols; j++) {
            real gap = load_element(stored, queries, i / rows * cols + j) - load_element(stored, matrix, (first_row + i % rows) * cols + j);
            accumulate(&distance, gap * gap);
        }
    }
    scores[i] = distance.total;
}

/* Takes the nearest bf16 off each of two numbers, and returns both as they lie in memory. */
FUNCTION unsigned int take_pieces(real x[2]) {
    unsigned int even = nearest_bf16(x[0]), odd = nearest_bf16(x[1]);
    x[0] -= as_float(even);
    x[1] -= as_float(odd);
    return even >> 16 | odd;
}

/*
 * Writes the pieces of each element times a scale, for SplitProduct. A thread takes pairs of neighbours, so lines have an even length.
 * Every two bits of the order name the piece for the next of some copies. An element beyond the limit sets the flag to the mark.
 */
KERNEL split(GLOBAL const real *from, wide offset, int length, int line, real scale, real limit, GLOBAL half_bits *to, wide line_stride,
             wide copy_stride, int copies, int order, GLOBAL int *flag, int mark) {
    real x[MAP_EACH][2];
    UNROLL for (int j = 0; j < 2 * MAP_EACH; j++) {
        wide i = 2 * (MAP_FIRST + j / 2 * GROUP) + j % 2;
        x[j / 2][j % 2] = i < length ? from[offset + i] : 0;
    }
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        unsigned int i = 2 * ((unsigned int)MAP_FIRST + j * GROUP);
        if (!(fabs(x[j][0]) <= limit && fabs(x[j][1]) <= limit)) {
            *flag = mark;
        }
        x[j][0] *= scale;
        x[j][1] *= scale;
        unsigned int first = take_pieces(x[j]), second = take_pieces(x[j]), third = as_uint(x[j][0]) >> 16 | as_uint(x[j][1]);
        GLOBAL half_bits *place = to + (wide)(i / (unsigned int)line) * line_stride + i % (unsigned int)line;
        UNROLL for (int copy = 0; copy < 6; copy++) {
            int piece = order >> 2 * copy & 3;
            if (i < (unsigned int)length && copy < copies) {
                *(GLOBAL unsigned int *)(place + copy * copy_stride) = piece == 0 ? first : piece == 1 ? second : third;
            }
        }
    }
}
#endif
