/* A team is a power of two of adjacent threads in a group, which work on one row together. */

/* The scoring kernel takes the reductions of operations.h, and numbers the cosine after them. */
enum { FOLD_COSINE = FOLD_COUNT };

/* A maximum that passes over NaN, which takes one instruction. */
enum { FOLD_GREATEST = FOLD_COSINE + 1 };

FUNCTION real combine(int op, real a, real b) {
    return op == FOLD_GREATEST ? fmax(a, b) : op == FOLD_MIN ? lesser(a, b) : op == FOLD_MAX ? greater(a, b) : a + b;
}

/* Reduces the values of a team, and returns the result to each of its threads. The whole group must call it. */
FUNCTION real team_reduce(int op, real value, int team, LOCAL real *scratch) {
#ifdef __CUDACC__
    UNROLL for (int gap = 16; gap > 0; gap /= 2) { value = gap < team ? combine(op, value, __shfl_xor_sync(~0u, value, gap)) : value; }
    if (team > 32) {
        scratch[THREAD] = value;
        BARRIER();
        value = scratch[THREAD & -team];
        for (int warp = 32; warp < team; warp += 32) {
            value = combine(op, value, scratch[(THREAD & -team) + warp]);
        }
        BARRIER();
    }
#else
    scratch[THREAD] = value;
    BARRIER();
    if ((THREAD & (team - 1)) == 0) {
        for (int gap = team / 2; gap > 0; gap /= 2) {
            for (int i = THREAD; i < THREAD + gap; i++) {
                scratch[i] = combine(op, scratch[i], scratch[i + gap]);
            }
        }
    }
    BARRIER();
    value = scratch[THREAD & -team];
    BARRIER();
#endif
    return value;
}
