/* Reduces each run of FOLD_RUN elements to one value. Further launches reduce those values. */

#define FOLD_EACH 8
#define FOLD_STEPS 8
#define FOLD_RUN (GROUP * FOLD_EACH * FOLD_STEPS)

KERNEL fold(int op, GLOBAL const real *a, GLOBAL const real *b, GLOBAL real *out, wide n) {
    LOCAL_ARRAY real scratch[GROUP];
    real neutral = op == FOLD_MIN ? INFINITE : op == FOLD_MAX ? -INFINITE : 0;
    real total = neutral;
    wide first = GROUP_ID * FOLD_RUN + THREAD;
    for (int step = 0; step < FOLD_STEPS && first < n; step++, first += GROUP * FOLD_EACH) {
        real x[FOLD_EACH];
        UNROLL for (int j = 0; j < FOLD_EACH; j++) { x[j] = first + j * GROUP < n ? a[first + j * GROUP] : neutral; }
        if (op == FOLD_DOT || op == FOLD_SQUARED_DISTANCE) {
            UNROLL for (int j = 0; j < FOLD_EACH; j++) {
                real y = first + j * GROUP < n ? b[first + j * GROUP] : 0;
                total = op == FOLD_DOT ? fma(x[j], y, total) : fma(x[j] - y, x[j] - y, total);
            }
        } else if (op == FOLD_SUM) {
            UNROLL for (int j = 0; j < FOLD_EACH; j++) { total += x[j]; }
        } else {
            UNROLL for (int j = 0; j < FOLD_EACH; j++) { total = combine(op, total, x[j]); }
        }
    }
    total = team_reduce(op, total, GROUP, scratch);
    if (THREAD == 0) {
        out[GROUP_ID] = total;
    }
}
