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

/* Runs a statement on each element x of a thread's share of its row, whose first ones it keeps in registers. */
#define EACH_OF_ROW(...) \
    UNROLL for (int j = 0; j < NORM_EACH; j++) { \
        wide i = lane + j * team; \
        real x = kept[j]; \
        if (i < length) { \
            __VA_ARGS__; \
        } \
    } \
    for (wide i = lane + NORM_EACH * team; i < length; i += team) { \
        real x = in[i]; \
        __VA_ARGS__; \
    }

/*
 * Layer norm, or RMS norm if it is not centred. The row is first scaled by a power of two, so that nothing leaves the range. A second
 * mean takes out the rounding of the first, which can be most of the spread of a row that lies far from zero.
 */
BOUNDED_KERNEL(BITS == 32 ? 4 : 2)
standardize(int centred, GLOBAL const real *in, GLOBAL real *out, wide rows, wide cols, int team, GLOBAL const real *gain,
            GLOBAL const real *shift, real epsilon) {
    LOCAL_ARRAY real scratch[GROUP];
    wide row = GROUP_ID * (GROUP / team) + THREAD / team, length = row < rows ? cols : 0;
    int lane = THREAD & (team - 1);
    in += row * cols;
    out += row * cols;
    real kept[NORM_EACH], peak = sqrt(epsilon);
    UNROLL for (int j = 0; j < NORM_EACH; j++) { kept[j] = lane + j * team < length ? in[lane + j * team] : 0; }
    EACH_OF_ROW(peak = fmax(peak, fabs(x)))
    int exponent = (int)(to_word(team_reduce(FOLD_GREATEST, peak, team, scratch)) >> FRACTION_BITS) & (2 * EXPONENT_BIAS + 1);
    real scale = to_real((word)max(2 * EXPONENT_BIAS - exponent, 1) << FRACTION_BITS);

    running_sum first = {0, 0}, second = {0, 0}, squares = {0, 0};
    EACH_OF_ROW(accumulate(&first, x * scale))
    real mean = team_reduce(FOLD_SUM, centred ? first.total : 0, team, scratch) / (real)cols;
    EACH_OF_ROW(accumulate(&second, x * scale - mean))
    real rest = team_reduce(FOLD_SUM, centred ? second.total : 0, team, scratch) / (real)cols;
    EACH_OF_ROW(x = x * scale - mean - rest; accumulate(&squares, x * x))
    /* An epsilon must not vanish, because it keeps a constant row from becoming 0 / 0. */
    real added = epsilon == 0 ? 0 : fmax(epsilon * scale * scale, LEAST_NORMAL);
    real factor = 1 / sqrt(team_reduce(FOLD_SUM, squares.total, team, scratch) / (real)cols + added);
    EACH_OF_ROW(x = (x * scale - mean - rest) * factor; x = gain ? x * gain[i] : x; out[i] = shift ? x + shift[i] : x)
}
