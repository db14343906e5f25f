/*
 * Scores rows against queries, which with one query is also gemv. A team takes one pair, in an order that depends only
 * on the number of columns, so equal rows get equal scores. Adjacent groups take the same rows, which stay in cache.
 */

#define SCORE_EACH 4

KERNEL score(
    int op, GLOBAL const real *queries, int query_count, GLOBAL const real *matrix, int of_bytes, wide first_row,
    int rows, int cols, int team, GLOBAL const real *norms, real alpha, real beta, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    int query = (int)GROUP_ID % query_count;
    wide row = (wide)((int)GROUP_ID / query_count) * (GROUP / team) + THREAD / team;
    GLOBAL const real *q = queries + (wide)query * cols;
    wide start = (first_row + row) * cols;

    running_sum product = {0, 0}, query_square = {0, 0}, row_square = {0, 0};
    for (wide i = THREAD & (team - 1); row < rows && i < cols; i += team * SCORE_EACH) {
        real x[SCORE_EACH], y[SCORE_EACH];
        if (of_bytes) {
            GLOBAL const signed char *bytes = (GLOBAL const signed char *)matrix;
            UNROLL for (int j = 0; j < SCORE_EACH; j++) { y[j] = i + j * team < cols ? bytes[start + i + j * team] : 0; }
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
            }
            accumulate(&query_square, xx);
            accumulate(&row_square, yy);
        }
    }
    /* A team of one has nothing to reduce, which spares the other metrics the work without a barrier in a branch. */
    real value = team_reduce(FOLD_SUM, product.total, team, scratch);
    real xx = team_reduce(FOLD_SUM, query_square.total, op == FOLD_COSINE ? team : 1, scratch);
    real yy = team_reduce(FOLD_SUM, row_square.total, op == FOLD_COSINE ? team : 1, scratch);

    if (row < rows && (THREAD & (team - 1)) == 0) {
        GLOBAL real *to = out + (wide)query * rows + row;
        if (op == FOLD_COSINE) {
            real lengths = sqrt(xx) * (norms ? norms[row] : sqrt(yy));
            *to = lengths == 0 ? INFINITE - INFINITE : lesser(1, greater(-1, value / lengths));
        } else {
            *to = beta == 0 ? alpha * value : fma(alpha, value, beta * *to);
        }
    }
}
