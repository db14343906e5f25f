/*
 * The top-k of many queries, from their matrix product with the rows. The product bounds each score as in the native
 * screen.c, though about the origin, and only rows whose bound reaches the k-th best are scored as in score.cl.
 */

#define SCREEN_EACH 16
#define SCREEN_SEGMENT_EACH 128
#define SCREEN_SEGMENT (GROUP * SCREEN_SEGMENT_EACH)
#define SCREEN_MOST_K 128

/* Between these squared norms, nothing that is computed from a pair overflows, or loses more than the bound to underflow. */
#if BITS == 32
#define LEAST_SQUARES 0x1p-80f
#define MOST_SQUARES 0x1p100f
#else
#define LEAST_SQUARES 0x1p-800
#define MOST_SQUARES 0x1p900
#endif

/* Writes each vector's squared norm, its norm or the reciprocal of that, by the metric, or NaN if it cannot be bounded. */
KERNEL screen_terms(int op, GLOBAL const real *matrix, wide first_row, int rows, int cols, int team, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    wide row = GROUP_ID * (GROUP / team) + THREAD / team;
    GLOBAL const real *vector = matrix + (first_row + row) * cols;
    real squares = score_pair(FOLD_DOT, row < rows, vector, vector, 0, 0, cols, team, 0, scratch);
    if (row < rows && (THREAD & (team - 1)) == 0) {
        out[row] = !(squares <= MOST_SQUARES) || (op == FOLD_COSINE && squares < LEAST_SQUARES) ? INFINITE - INFINITE
                   : op == FOLD_COSINE                                                          ? 1 / sqrt(squares)
                   : op == FOLD_DOT                                                             ? sqrt(squares + LEAST_SQUARES)
                                                                                                : squares;
    }
}

/* Returns an upper bound of a pair's key for a positive slack, and a lower bound for a negative one. */
FUNCTION real key_bound(int op, real product, real query_term, real row_term, real slack) {
    real terms = op == FOLD_SQUARED_DISTANCE ? query_term + row_term : query_term * row_term;
    return op == FOLD_DOT      ? fma(slack, terms, product)
           : op == FOLD_COSINE ? fma(product, terms, slack)
                               : fma(slack, terms + LEAST_SQUARES, product + product - terms);
}

/* The best rows of a segment so far, best first. One thread changes it. */
typedef struct {
    word ranks[SCREEN_MOST_K];
    real scores[SCREEN_MOST_K];
    int places[SCREEN_MOST_K];
} ranking;

FUNCTION void enter_ranking(LOCAL ranking *top, int k, word rank, real value, int place) {
    int at = k;
    for (; at > 0 && (rank > top->ranks[at - 1] || (rank == top->ranks[at - 1] && place < top->places[at - 1])); at--) {
        if (at < k) {
            top->ranks[at] = top->ranks[at - 1];
            top->scores[at] = top->scores[at - 1];
            top->places[at] = top->places[at - 1];
        }
    }
    if (at < k) {
        top->ranks[at] = rank;
        top->scores[at] = value;
        top->places[at] = place;
    }
}

/* A group takes one query and one segment, and writes k pairs as the kernel in best.cl does. */
KERNEL screen(int op, GLOBAL const real *queries, int query_count, GLOBAL const real *matrix, wide first_row, int rows, int cols, int team,
              GLOBAL const real *products, GLOBAL const real *query_terms, GLOBAL const real *row_terms, int k, GLOBAL real *out) {
    LOCAL_ARRAY real scratch[GROUP];
    LOCAL_ARRAY real scored[GROUP];
    LOCAL_ARRAY int survivors[GROUP * SCREEN_EACH];
    LOCAL_ARRAY ranking top;
    LOCAL_ARRAY real threshold;
    LOCAL_ARRAY int count;
    int query = (int)GROUP_ID % query_count, segment = (int)GROUP_ID / query_count;
    int first = segment * SCREEN_SEGMENT, length = min(rows - first, SCREEN_SEGMENT);
    products += (wide)query * rows + first;
    row_terms += first;
    real query_term = query_terms[query], slack = ((real)cols + 600) / FRACTION_SCALE;

    /* Each thread's best lower bound belongs to another row, so the k-th best of them is a threshold. */
    real peak = -INFINITE;
    for (int base = THREAD; base < length; base += GROUP * SCREEN_EACH) {
        UNROLL for (int j = 0; j < SCREEN_EACH; j++) {
            int at = min(base + j * GROUP, length - 1);
            real lower = key_bound(op, products[at], query_term, row_terms[at], -slack);
            peak = base + j * GROUP < length && lower > peak ? lower : peak;
        }
    }
    scratch[THREAD] = peak;
    if (THREAD < k) {
        top.ranks[THREAD] = 0;
        top.scores[THREAD] = 0;
        top.places[THREAD] = -1;
    }
    BARRIER();
    int better = 0;
    for (int i = 0; i < GROUP; i++) {
        better += scratch[i] > peak || (scratch[i] == peak && i < THREAD);
    }
    if (better == k - 1) {
        threshold = peak;
        count = 0;
    }
    BARRIER();

    for (int base = 0; base < length; base += GROUP * SCREEN_EACH) {
        int passed = 0;
        UNROLL for (int j = 0; j < SCREEN_EACH; j++) {
            int at = min(base + j * GROUP + THREAD, length - 1);
            passed |= !(key_bound(op, products[at], query_term, row_terms[at], slack) < threshold) << j;
        }
        for (int at = base + THREAD; passed != 0 && at < length; at += GROUP, passed >>= 1) {
            if (passed & 1) {
                survivors[INCREMENT(&count)] = at;
            }
        }
        BARRIER();
        int listed = count;
        for (int done = 0; done < listed; done += GROUP / team) {
            int mine = done + THREAD / team;
            real value = score_pair(op, mine < listed, queries + (wide)query * cols, matrix, 0,
                                    (first_row + first + survivors[min(mine, listed - 1)]) * cols, cols, team, 0, scratch);
            if ((THREAD & (team - 1)) == 0) {
                scored[THREAD / team] = value;
            }
            BARRIER();
            for (int i = 0; THREAD == 0 && i < min(listed - done, GROUP / team); i++) {
                word rank = rank_of(op == FOLD_SQUARED_DISTANCE ? -scored[i] : scored[i]);
                enter_ranking(&top, k, rank, scored[i], survivors[done + i]);
            }
            BARRIER();
        }
        BARRIER();
        if (THREAD == 0) {
            count = 0;
        }
        BARRIER();
    }
    if (THREAD < k) {
        GLOBAL real *to = out + (((wide)query * ((rows - 1) / SCREEN_SEGMENT + 1) + segment) * k + THREAD) * 2;
        to[0] = (real)top.places[THREAD];
        to[1] = top.scores[THREAD];
    }
}
