/* Finds the first extreme of each run of a vector, as fold.cl cuts it: argmax and argmin. The host merges the runs. */

/* Writes a pair for each group: a place in the run, and the value there times the sign. A NaN beats every number. */
KERNEL extreme(GLOBAL const real *values, wide n, real sign, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    GLOBAL const real *run = values + GROUP_ID * FOLD_RUN;
    int length = n - GROUP_ID * FOLD_RUN < FOLD_RUN ? (int)(n - GROUP_ID * FOLD_RUN) : FOLD_RUN;
    real top = -INFINITE;
    int place = THREAD;
    for (int first = THREAD; first < length; first += GROUP * FOLD_EACH) {
        real x[FOLD_EACH];
        UNROLL for (int j = 0; j < FOLD_EACH; j++) { x[j] = first + j * GROUP < length ? sign * run[first + j * GROUP] : -INFINITE; }
        UNROLL for (int j = 0; j < FOLD_EACH; j++) {
            int beats = !(x[j] <= top) & (top == top);
            place = beats ? first + j * GROUP : place;
            top = beats ? x[j] : top;
        }
    }
    real best = team_reduce(FOLD_MAX, top, GROUP, scratch);
    real first_place = team_reduce(FOLD_MIN, top == best || top != top ? (real)place : INFINITE, GROUP, scratch);
    if (THREAD == 0) {
        out[2 * GROUP_ID] = first_place;
        out[2 * GROUP_ID + 1] = best;
    }
}
