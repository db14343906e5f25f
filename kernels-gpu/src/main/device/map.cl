/* The elementwise families. */

/* Loads come before any store, so that they are in flight together although the output may be an input. */
KERNEL map(int op, GLOBAL const real *a, GLOBAL const real *b, GLOBAL real *out, wide n, real p, real q) {
    wide first = MAP_FIRST;
    real x[MAP_EACH], y[MAP_EACH];
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        wide i = first + j * GROUP;
        x[j] = i < n ? a[i] : 0;
        y[j] = i < n && b != a ? b[i] : 0;
    }
    UNROLL for (int j = 0; j < MAP_EACH; j++) {
        if (first + j * GROUP < n) {
            out[first + j * GROUP] = apply_formula(op, x[j], b != a ? y[j] : x[j], p, q);
        }
    }
}
