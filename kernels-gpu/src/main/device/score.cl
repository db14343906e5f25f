/*
 * Scores rows against queries, which with one query is also gemv. A team takes one pair, in an order that depends only
 * on the number of columns, so equal rows get equal scores. Adjacent groups take the same rows, which stay in cache.
 */

#define SCORE_EACH 4

/* Whether a sum of squares has neither overflowed nor lost too much to underflow. See RescaledSums.leastSquares. */
FUNCTION int in_range(real squares, int cols) { return squares >= LEAST_NORMAL * max(1, cols / 128) && squares < INFINITE; }

/* Returns a thread's sum of squares, raised above 0 if any of its elements, whose bits are given, is not a zero. */
FUNCTION real nonzero_unless_all_zero(real squares, word bits) {
    return squares == 0 && (bits & ~SIGN_BIT) != 0 ? to_real((word)1) : squares;
}

FUNCTION real bounded_cosine(real value, real lengths) { return lesser(1, greater(-1, value / lengths)); }

/* One thread scores a pair again, with each vector scaled so that its squares stay in range. */
FUNCTION real rescaled_cosine(GLOBAL const real *query, GLOBAL const real *matrix, int stored, wide start, int cols, real xx, real yy) {
    real query_scale = in_range(xx, cols) ? 1 : xx > 1 ? OVERFLOW_SCALE : UNDERFLOW_SCALE;
    real row_scale = in_range(yy, cols) ? 1 : yy > 1 ? OVERFLOW_SCALE : UNDERFLOW_SCALE;
    running_sum product = {0, 0}, query_square = {0, 0}, row_square = {0, 0};
    for (wide i = 0; i < cols; i++) {
        real x = query[i] * query_scale;
        real y = load_element(stored, matrix, start + i) * row_scale;
        accumulate(&product, x * y);
        accumulate(&query_square, x * x);
        accumulate(&row_square, y * y);
    }
    return bounded_cosine(product.total, sqrt(query_square.total) * sqrt(row_square.total));
}

/* Returns the score of one pair to the first thread of a team. The whole group must call it, with or without a pair. */
FUNCTION real score_pair(int op, int active, GLOBAL const real *q, GLOBAL const real *matrix, int stored, wide start, int cols, int team,
                         GLOBAL const real *stored_norm, LOCAL real *scratch) {
    running_sum product = {0, 0}, query_square = {0, 0}, row_square = {0, 0};
    word query_bits = 0, row_bits = 0;
    for (wide i = THREAD & (team - 1); active && i < cols; i += team * SCORE_EACH) {
        real x[SCORE_EACH], y[SCORE_EACH];
        if (stored != STORED_REAL) {
            UNROLL for (int j = 0; j < SCORE_EACH; j++) {
                y[j] = i + j * team < cols ? load_element(stored, matrix, start + i + j * team) : 0;
            }
        } else {
            UNROLL for (int j = 0; j < SCORE_EACH; j++) { y[j] = i + j * team < cols ? matrix[start + i + j * team] : 0; }
        }
        UNROLL for (int j = 0; j < SCORE_EACH; j++) { x[j] = i + j * team < cols ? q[i + j * team] : 0; }
        real xy = 0, xx = 0, yy = 0;
        UNROLL for (int j = 0; j < SCORE_EACH; j++) {
            xy = op == FOLD_SQUARED_DISTANCE ? fma(x[j] - y[j], x[j] - y[j], xy) : fma(x[j], y[j], xy);
        }
        accumulate(&product, xy);
        if (op == FOLD_COSINE) {
            UNROLL for (int j = 0; j < SCORE_EACH; j++) {
                xx = fma(x[j], x[j], xx);
                yy = fma(y[j], y[j], yy);
                query_bits |= to_word(x[j]);
                row_bits |= to_word(y[j]);
            }
            accumulate(&query_square, xx);
            accumulate(&row_square, yy);
        }
    }
    query_square.total = nonzero_unless_all_zero(query_square.total, query_bits);
    row_square.total = nonzero_unless_all_zero(row_square.total, row_bits);
    /* A team of one has nothing to reduce, which spares the other metrics the work without a barrier in a branch. */
    real value = team_reduce(FOLD_SUM, product.total, team, scratch);
    real xx = team_reduce(FOLD_SUM, query_square.total, op == FOLD_COSINE ? team : 1, scratch);
    real yy = team_reduce(FOLD_SUM, row_square.total, op == FOLD_COSINE ? team : 1, scratch);

    if (op != FOLD_COSINE || !active || (THREAD & (team - 1)) != 0) {
        return value;
    }
    real norm = stored_norm ? *stored_norm : sqrt(yy);
    if (!(xx > 0 && yy > 0 && norm == norm)) {
        return NOT_A_NUMBER;
    }
    return in_range(xx, cols) && in_range(yy, cols) && norm >= LEAST_NORMAL && norm < INFINITE
               ? bounded_cosine(value, sqrt(xx) * norm)
               : rescaled_cosine(q, matrix, stored, start, cols, xx, yy);
}

/* Returns the sum of the squares of a team's row. The whole group must call it. */
FUNCTION real row_squares(int stored, GLOBAL const void *matrix, wide start, int cols, int team, LOCAL real *scratch) {
    real squares = 0;
    for (wide i = THREAD & (team - 1); i < cols; i += team * SCORE_EACH) {
        real x[SCORE_EACH];
        UNROLL for (int j = 0; j < SCORE_EACH; j++) { x[j] = i + j * team < cols ? load_element(stored, matrix, start + i + j * team) : 0; }
        UNROLL for (int j = 0; j < SCORE_EACH; j++) { squares = fma(x[j], x[j], squares); }
    }
    return team_reduce(FOLD_SUM, squares, team, scratch);
}

KERNEL score(int op, GLOBAL const real *queries, int query_count, GLOBAL const real *matrix, int stored, wide first_row, int rows, int cols,
             int team, GLOBAL const real *norms, real alpha, real beta, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    int query = (int)GROUP_ID % query_count;
    wide row = (wide)((int)GROUP_ID / query_count) * (GROUP / team) + THREAD / team;
    real value = score_pair(op, row < rows, queries + (wide)query * cols, matrix, stored, (first_row + row) * cols, cols, team,
                            norms ? norms + row : norms, scratch);
    if (row < rows && (THREAD & (team - 1)) == 0) {
        GLOBAL real *to = out + (wide)query * rows + row;
        *to = beta == 0 ? alpha * value : fma(alpha, value, beta * *to);
    }
}
