/*
 * The functions of which FormulaCode composes a kernel for each pass of a formula. Such a kernel is nothing but calls of these, which
 * are inlined. So it is as easy to write in PTX as in OpenCL C, and no arithmetic is written twice.
 */

#ifdef __CUDACC__
#define CALLED extern "C" __device__
#define IS_GLOBAL(p) __builtin_assume(__isGlobal(p))
#else
#define CALLED FUNCTION
#define IS_GLOBAL(p)
#endif

CALLED int elements_left(wide n) { return MAP_LEFT(n); }

/* These return where a thread would find its first element, if the others lay a group apart as its j-th does. */
CALLED GLOBAL real *place_in_vector(GLOBAL real *p, wide offset) { return p + offset + MAP_FIRST; }

CALLED wide row_of(int j, wide cols) { return (wide)((word64)(MAP_FIRST + j * GROUP) / (word64)cols); }

CALLED GLOBAL real *place_in_matrix(GLOBAL real *p, wide offset, wide row_stride, wide col_stride, int j, wide cols, wide row) {
    return p + (offset + row * row_stride + (MAP_FIRST + j * GROUP - row * cols) * col_stride - j * GROUP);
}

CALLED real load_operand(GLOBAL real *p, int j, int left) {
    IS_GLOBAL(p);
    return j * GROUP < left ? p[j * GROUP] : 0;
}

CALLED void store_result(GLOBAL real *p, int j, int left, real x) {
    IS_GLOBAL(p);
    if (j * GROUP < left) {
        p[j * GROUP] = x;
    }
}

/* Returns a term of a reduction, or beyond the last element what changes nothing. */
CALLED real term_of(int op, real x, int j, int left) {
    return j * GROUP < left ? x : op == FOLD_MIN ? INFINITE : op == FOLD_MAX ? -INFINITE : 0;
}

CALLED real join_terms(int op, real a, real b) { return combine(op, a, b); }

FUNCTION void store_total_using(LOCAL real *scratch, int op, real value, GLOBAL real *totals) {
    value = team_reduce(op, value, GROUP, scratch);
    if (THREAD == 0) {
        totals[GROUP_ID] = value;
    }
}

/* In OpenCL only a kernel may declare local memory. */
#ifdef __CUDACC__
LOCAL_ARRAY real group_scratch[GROUP];
CALLED void store_total(int op, real value, real *totals) { store_total_using(group_scratch, op, value, totals); }
#else
#define store_total(op, value, totals) store_total_using(scratch, op, value, totals)
#endif

/* Our own reduction of angles has a limit, and the vendor's has none. */
FUNCTION real apply_function(int op, real x, real y) {
    if ((op == MAP_SIN || op == MAP_COS || op == MAP_TAN) && fabs(x) > ANGLE_LIMIT) {
        return op == MAP_SIN ? sin(x) : op == MAP_COS ? cos(x) : tan(x);
    }
    return apply_formula(op, x, y, 0, 0);
}

/* A step has the name of its MapOperation or Operator. */
#define STEP(name, result) \
    CALLED real step_##name(real x, real y, real z) { return result; }
#define FUNCTION_STEP(name, op, inputs) STEP(op, apply_function(op, x, y))
LIGHT_MAPS(FUNCTION_STEP)
QUOTIENT_MAPS(FUNCTION_STEP)
POLYNOMIAL_MAPS(FUNCTION_STEP)
STEP(COPY, x)
STEP(LESS, x < y ? 1 : 0)
STEP(LESS_OR_EQUAL, x <= y ? 1 : 0)
STEP(EQUAL, x == y ? 1 : 0)
STEP(NOT_EQUAL, x != y ? 1 : 0)
STEP(WHERE, x != 0 ? y : z)
STEP(REMAINDER, fmod(x, y))
STEP(PLUS_PRODUCT, x + y * z)
STEP(MINUS_PRODUCT, x - y * z)
STEP(PRODUCT_MINUS, y *z - x)
