/* The elementwise families. */

#define MAP_EACH 4

/* The order of Elementwise.Op. */
enum { CLAMP, ADD, SUBTRACT, MULTIPLY, DIVIDE, AXPY, RELU, MAGNITUDE, NEGATE, ROOT, EXPONENTIAL, SIGMOID, TANH, SHIFT, SCALE };

FUNCTION real apply(int op, real a, real b, real p, real q) {
    switch (op) {
    case CLAMP: return lesser(q, greater(a, p));
    case ADD: return a + b;
    case SUBTRACT: return a - b;
    case MULTIPLY: return a * b;
    case DIVIDE: return a / b;
    case AXPY: return p * a + b;
    case RELU: return greater(a, 0);
    case MAGNITUDE: return fabs(a);
    case NEGATE: return -a;
    case ROOT: return sqrt(a);
    case EXPONENTIAL: return exp_any(a);
    case SIGMOID: return sigmoid(a);
    case TANH: return hyperbolic_tangent(a);
    case SHIFT: return a + p;
    default: return a * p;
    }
}

/* Loads come before any store, so that they are in flight together although the output may be an input. */
KERNEL map(int op, GLOBAL const real *a, GLOBAL const real *b, GLOBAL real *out, wide n, real p, real q) {
    wide first = GROUP_ID * (GROUP * MAP_EACH) + THREAD;
    real x[MAP_EACH], y[MAP_EACH];
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        wide i = first + j * GROUP;
        x[j] = i < n ? a[i] : 0;
        y[j] = i < n && b != a ? b[i] : 0;
    }
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        if (first + j * GROUP < n) {
            out[first + j * GROUP] = apply(op, x[j], b != a ? y[j] : x[j], p, q);
        }
    }
}
