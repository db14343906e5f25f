/* Kernels in which a team takes a row. */

/* Copies rows between matrices that may have gaps. With ids, those name the rows to read. */
KERNEL copy_rows(GLOBAL const real *from, wide from_offset, wide from_stride, GLOBAL const int *ids, GLOBAL real *to, wide to_offset,
                 wide to_stride, int rows, int cols, int team) {
    wide row = GROUP_ID * (GROUP / team) + THREAD / team;
    for (wide i = THREAD & (team - 1); row < rows && i < cols; i += team) {
        to[to_offset + row * to_stride + i] = from[from_offset + (ids ? ids[row] : row) * from_stride + i];
    }
}

#define NORM_EACH 12

/* These run a statement on each element x of a thread's share of its row. It keeps the first ones in registers. */
#define EACH_KEPT(...) \
    UNROLL for (int j = 0; j < NORM_EACH; j++) { \
        int i = j * team; \
        real x = kept[j]; \
        if (i < near) { \
            __VA_ARGS__; \
        } \
    }
#define EACH_LATER(...) \
    _Pragma("unroll 1") for (wide i = NORM_EACH * team; i < length; i += team) { \
        real x = in[i]; \
        __VA_ARGS__; \
    }
#define EACH_OF_ROW(...) EACH_KEPT(__VA_ARGS__) EACH_LATER(__VA_ARGS__)

/* Declares the mean of a term over the row. */
#define MEAN_OF_ROW(name, term) \
    running_sum name##_sum = {0, 0}; \
    EACH_KEPT(name##_sum.total += (term)) \
    EACH_LATER(accumulate(&name##_sum, term)) \
    real name = team_reduce(FOLD_SUM, name##_sum.total, team, scratch) / (real)cols

/*
 * Layer norm, or RMS norm if it is not centred. The row is first scaled by a power of two, so that nothing leaves the range. A second
 * mean takes out the rounding of the first, which can be most of the spread of a row that lies far from zero.
 */
BOUNDED_KERNEL(BITS == 32 ? 4 : 2)
standardize(int centred, GLOBAL const real *in, GLOBAL real *out, wide rows, wide cols, int team, GLOBAL const real *gain,
            GLOBAL const real *shift, real epsilon) {
    LOCAL_ARRAY real scratch[GROUP];
    int lane = THREAD & (team - 1);
    wide row = GROUP_ID * (GROUP / team) + THREAD / team, length = row < rows ? cols - lane : 0;
    int near = length < NORM_EACH * team ? (int)length : NORM_EACH * team;
    in += row * cols + lane;
    out += row * cols + lane;
    real kept[NORM_EACH], peak = sqrt(epsilon);
    UNROLL for (int j = 0; j < NORM_EACH; j++) { kept[j] = j * team < near ? in[j * team] : 0; }
    EACH_OF_ROW(peak = fmax(peak, fabs(x)))
    int exponent = (int)(to_word(team_reduce(FOLD_GREATEST, peak, team, scratch)) >> FRACTION_BITS) & (2 * EXPONENT_BIAS + 1);
    real scale = to_real((word)max(2 * EXPONENT_BIAS - exponent, 1) << FRACTION_BITS);

    MEAN_OF_ROW(mean, centred ? x * scale : 0);
    MEAN_OF_ROW(rest, centred ? x * scale - mean : 0);
    MEAN_OF_ROW(variance, (x * scale - mean - rest) * (x * scale - mean - rest));
    /* An epsilon must not vanish, because it keeps a constant row from becoming 0 / 0. */
    real factor = 1 / sqrt(variance + (epsilon == 0 ? 0 : fmax(epsilon * scale * scale, LEAST_NORMAL)));
    /* Adding -0 changes nothing. */
    EACH_OF_ROW(out[i] = (x * scale - mean - rest) * factor * (gain ? (gain + lane)[i] : 1) + (shift ? (shift + lane)[i] : -(real)0))
}
