/* A team is a power of two of adjacent threads in a group, which work on one row together. */

/* Scoring takes the folds of operations.h, and the cosine after them. */
enum { FOLD_COSINE = FOLD_COUNT };

FUNCTION real join(int op, real a, real b) { return op == FOLD_MIN ? lesser(a, b) : op == FOLD_MAX ? greater(a, b) : a + b; }

/* Gives every thread the join of its team's values. All threads of the group must call it. */
FUNCTION real team_join(int op, real value, int team, LOCAL real *board) {
#ifdef __CUDACC__
    for (int gap = min(team, 32) / 2; gap > 0; gap /= 2) {
        value = join(op, value, __shfl_xor_sync(~0u, value, gap));
    }
    if (team > 32) {
        board[THREAD] = value;
        BARRIER();
        value = board[THREAD & -team];
        for (int warp = 32; warp < team; warp += 32) {
            value = join(op, value, board[(THREAD & -team) + warp]);
        }
        BARRIER();
    }
#else
    board[THREAD] = value;
    BARRIER();
    if ((THREAD & (team - 1)) == 0) {
        for (int gap = team / 2; gap > 0; gap /= 2) {
            for (int i = THREAD; i < THREAD + gap; i++) {
                board[i] = join(op, board[i], board[i + gap]);
            }
        }
    }
    BARRIER();
    value = board[THREAD & -team];
    BARRIER();
#endif
    return value;
}
