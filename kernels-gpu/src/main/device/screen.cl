/*
 * The bounds, the threshold and the exact scores of a top-k, from a matrix product of the queries and the rows. The product bounds each
 * score as in the native screen.h, though about the origin. It is either of the vectors themselves, or of their codes: the same
 * vectors, scaled to a norm of CODE_NORM and rounded to f16. A product of codes is stored in f16 too.
 *
 * The products are read once, to find the best bounds in each run of rows. Each run's best lower bound belongs to another row, so the
 * k-th best of them is a threshold, and only the few runs whose upper bound reaches that are read again.
 */

#define CODE_NORM 128
/* The rows of a run for each thread of its team, and the queries that a group takes through its runs. */
#define RUN_EACH 16
#define RUN_QUERIES 16
#define LISTED_RUNS (8 * GROUP)

/* Between these norms, nothing that is computed from a pair overflows, or loses more than the bound to underflow. */
#if BITS == 32
#define LEAST_NORM 0x1p-40f
#define MOST_NORM 0x1p50f
#else
#define LEAST_NORM 0x1p-400
#define MOST_NORM 0x1p450
#endif

/* Writes each vector's norm, but at least LEAST_NORM, or NaN if it cannot be bounded. If there is room for its codes, writes those too. */
KERNEL screen_norms(int stored, GLOBAL const real *matrix, wide first_row, int rows, int cols, int team, GLOBAL real *norms,
                    GLOBAL half_bits *codes) {
    LOCAL_ARRAY real scratch[GROUP];
    wide row = GROUP_ID * (GROUP / team) + THREAD / team, start = (first_row + row) * cols;
    real norm = sqrt(row_squares(stored, matrix, start, row < rows ? cols : 0, team, scratch));
    norm = norm < MOST_NORM ? fmax(norm, LEAST_NORM) : NOT_A_NUMBER;
    real factor = CODE_NORM / norm;
    for (int i = THREAD & (team - 1); codes && row < rows && i < cols; i += team) {
        store_half(STORED_F16, codes, row * cols + i, (float)(matrix[start + i] * factor));
    }
    if (row < rows && (THREAD & (team - 1)) == 0) {
        norms[row] = norm;
    }
}

/* One vector's factors of a product and of its error, and its part of a distance. */
typedef struct {
    real product, error, squares;
} bound_terms;

FUNCTION bound_terms terms_of(int op, int coded, real norm, real divisor, real factor) {
    if (op == FOLD_COSINE) {
        factor = norm > LEAST_NORM && divisor > LEAST_NORM && divisor < MOST_NORM ? 1 / divisor : NOT_A_NUMBER;
    }
    bound_terms t = {coded ? factor * norm / CODE_NORM : factor, factor * norm, op == FOLD_SQUARED_DISTANCE ? norm * norm : 0};
    return t;
}

/* What both passes over the products are given. `rounding` is the share of the squares, and `slack` that of the norms' product, by which a key may err. */
#define BOUND_PARAMETERS \
    int op, int coded, GLOBAL const real *products, GLOBAL const real *query_norms, int query_count, GLOBAL const real *norms, \
        wide first_norm, GLOBAL const real *stored_norms, GLOBAL const unsigned char *accepted, int rows, real rounding, real slack, \
        int run_team, int runs, GLOBAL real *run_bounds
#define QUERY_TERMS(query) terms_of(op, coded, query_norms[query], query_norms[query], op == FOLD_SQUARED_DISTANCE ? 2 : 1)
#define ROW_TERMS(row) terms_of(op, coded, norms[first_norm + (row)], stored_norms ? stored_norms[row] : norms[first_norm + (row)], 1)
#define ACCEPTED(row) ((row) < rows && (!accepted || accepted[(row) >> 3] >> ((row) & 7) & 1))

FUNCTION real estimate_of(real product, bound_terms q, bound_terms r) {
    return fma(product * r.product, q.product, -(q.squares + r.squares));
}

FUNCTION real error_of(bound_terms q, bound_terms r, real rounding, real slack) {
    return fma(slack * q.error, r.error, fma(rounding, r.squares, fma(rounding, q.squares, 4 * LEAST_NORM * LEAST_NORM)));
}

/* A cosine is clamped, which matters if a stored norm is wrong. An upper bound that is not known becomes infinite. */
FUNCTION real clamped_upper(int op, real upper) {
    return op == FOLD_COSINE ? fmax(fmin(upper, INFINITE), (real)-1) : fmin(upper, INFINITE);
}

/* Writes the best lower and upper bound of each run, for each query. */
BOUNDED_KERNEL(2) screen_runs(BOUND_PARAMETERS) {
    LOCAL_ARRAY real scratch[GROUP];
    int bands = (query_count - 1) / RUN_QUERIES + 1, top = (int)(GROUP_ID % bands) * RUN_QUERIES;
    wide run = GROUP_ID / bands * (GROUP / run_team) + THREAD / run_team, first = run * run_team * RUN_EACH + (THREAD & (run_team - 1));
    bound_terms terms[RUN_EACH];
    int live = 0;
    UNROLL for (int j = 0; j < RUN_EACH; j++) {
        wide row = first + j * run_team;
        live |= ACCEPTED(row) << j;
        terms[j] = ROW_TERMS(row < rows ? row : 0);
    }
    for (int query = top; query < min(top + RUN_QUERIES, query_count); query++) {
        real x[RUN_EACH], lower = -INFINITE, upper = -INFINITE;
        wide start = (wide)query * rows + first;
        if (coded) {
            UNROLL for (int j = 0; j < RUN_EACH; j++) {
                x[j] = load_element(STORED_F16, products, live >> j & 1 ? start + j * run_team : 0);
            }
        } else {
            UNROLL for (int j = 0; j < RUN_EACH; j++) { x[j] = products[live >> j & 1 ? start + j * run_team : 0]; }
        }
        bound_terms q = QUERY_TERMS(query);
        UNROLL for (int j = 0; j < RUN_EACH; j++) {
            real estimate = estimate_of(x[j], q, terms[j]), error = error_of(q, terms[j], rounding, slack);
            if (live >> j & 1) {
                lower = fmax(lower, estimate - error);
                upper = fmax(upper, fmin(estimate + error, INFINITE));
            }
        }
        lower = team_reduce(FOLD_GREATEST, lower, run_team, scratch);
        upper = team_reduce(FOLD_GREATEST, upper, run_team, scratch);
        if (run < runs && (THREAD & (run_team - 1)) == 0) {
            run_bounds[2 * (wide)query * runs + run] = op == FOLD_COSINE ? fmin(lower, (real)1) : lower;
            run_bounds[(2 * (wide)query + 1) * runs + run] = clamped_upper(op, upper);
        }
    }
}

/* A group takes one query. It writes the number of survivors, and for as many as there is room, a row and a place for its score. */
KERNEL screen_survivors(BOUND_PARAMETERS, int k, int room, GLOBAL word *lists) {
    LOCAL_ARRAY real scratch[GROUP];
    LOCAL_ARRAY int listed[LISTED_RUNS];
    LOCAL_ARRAY int listed_count;
    LOCAL_ARRAY int count;
    wide query = GROUP_ID;
    GLOBAL const real *lowers = run_bounds + 2 * query * runs, *uppers = lowers + runs;
    GLOBAL word *list = lists + query * (1 + 2 * (wide)room);
    word threshold = 0;
    for (word bit = SIGN_BIT; bit >= (word)1 << BITS / 4; bit >>= 1) {
        int reaching = 0;
        for (int run = THREAD; run < runs; run += GROUP) {
            reaching += rank_of(lowers[run]) >= (threshold | bit);
        }
        threshold |= team_reduce(FOLD_SUM, (real)reaching, GROUP, scratch) >= (real)k ? bit : 0;
    }
    bound_terms q = QUERY_TERMS(query);
    int length = run_team * RUN_EACH;
    for (int base = 0; base < runs; base += LISTED_RUNS) {
        if (THREAD == 0) {
            listed_count = 0;
            count = base == 0 ? 0 : count;
        }
        BARRIER();
        for (int run = base + THREAD; run < min(runs, base + LISTED_RUNS); run += GROUP) {
            if (rank_of(uppers[run]) >= threshold) {
                listed[INCREMENT(&listed_count)] = run;
            }
        }
        BARRIER();
        for (int item = THREAD * 4; item < listed_count * length; item += GROUP * 4) {
            wide first = (wide)listed[item / length] * length + item % length;
            int passed = 0;
            UNROLL for (int j = 0; j < 4; j++) {
                wide row = first + j < rows ? first + j : 0;
                bound_terms r = ROW_TERMS(row);
                real product = load_element(coded ? STORED_F16 : STORED_REAL, products, query * rows + row);
                real upper = clamped_upper(op, estimate_of(product, q, r) + error_of(q, r, rounding, slack));
                passed |= (ACCEPTED(first + j) && rank_of(upper) >= threshold) << j;
            }
            for (int j = 0; j < 4; j++) {
                int place = passed >> j & 1 ? INCREMENT(&count) : room;
                if (place < room) {
                    list[1 + 2 * (wide)place] = (word)(first + j);
                }
            }
        }
        BARRIER();
    }
    if (THREAD == 0) {
        list[0] = (word)count;
    }
}

/* Scores the listed rows as score.cl does. */
KERNEL screen_scores(int op, GLOBAL const real *queries, int query_count, GLOBAL const real *matrix, int stored, wide first_row, int cols,
                     int team, GLOBAL const real *stored_norms, int room, GLOBAL word *lists) {
    LOCAL_ARRAY real scratch[GROUP];
    wide query = GROUP_ID % query_count, place = GROUP_ID / query_count * (GROUP / team) + THREAD / team;
    GLOBAL word *list = lists + query * (1 + 2 * (wide)room);
    int active = place < room && place < (wide)list[0];
    wide row = active ? (wide)list[1 + 2 * place] : 0;
    real value = score_pair(op, active, queries + query * cols, matrix, stored, (first_row + row) * cols, cols, team,
                            stored_norms ? stored_norms + row : stored_norms, scratch);
    if (active && (THREAD & (team - 1)) == 0) {
        list[2 + 2 * place] = to_word(value);
    }
}
