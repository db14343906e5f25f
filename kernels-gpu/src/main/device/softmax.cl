/*
 * Softmax by row. A team holds a segment of a row in registers, so a row that is one segment is read once. A longer
 * row is read twice: for the peak and sum of each segment, and, once softmax_join has merged those, to be scaled.
 */

#define SOFTMAX_EACH 16

/* A row of only -infinity must not subtract its own peak. Its sum of 0 makes it NaN later. */
FUNCTION real finite_peak(real peak) { return peak == -INFINITE ? 0 : peak; }

/* Writes the segments' figures to parts if it is given. Else scales by the rows' totals if given, or by its own. */
KERNEL softmax(
    GLOBAL const real *in, GLOBAL real *out, wide rows, wide cols, int team, int segments, GLOBAL real *parts,
    GLOBAL const real *totals) {
    LOCAL_ARRAY real board[GROUP];
    wide unit = GROUP_ID * (GROUP / team) + THREAD / team;
    wide row = segments == 1 ? unit : unit / segments;
    wide first = (unit - row * segments) * (GROUP * SOFTMAX_EACH) + (THREAD & (team - 1));
    int left = row >= rows ? 0 : cols - first > GROUP * SOFTMAX_EACH ? GROUP * SOFTMAX_EACH : (int)(cols - first);
    wide start = row * cols + first;

    real x[SOFTMAX_EACH];
    UNROLL for (int j = 0; j < SOFTMAX_EACH; j++) { x[j] = j * team < left ? in[start + j * team] : -INFINITE; }
    real peak = -INFINITE;
    UNROLL for (int j = 0; j < SOFTMAX_EACH; j++) { peak = fmax(peak, x[j]); }
    peak = team_join(GREATEST, peak, team, board);
    peak = totals ? totals[2 * row] : peak;

    real shift = finite_peak(peak);
    real sum = 0;
    UNROLL for (int j = 0; j < SOFTMAX_EACH; j++) {
        x[j] = exp_nonpositive(x[j] - shift);
        sum += x[j];
    }
    sum = team_join(SUM, sum, team, board);

    if (!parts) {
        real factor = 1 / (totals ? totals[2 * row + 1] : sum);
        UNROLL for (int j = 0; j < SOFTMAX_EACH; j++) {
            if (j * team < left) {
                out[start + j * team] = x[j] * factor;
            }
        }
    } else if (THREAD == 0) {
        parts[2 * unit] = peak;
        parts[2 * unit + 1] = sum;
    }
}

KERNEL softmax_join(GLOBAL const real *parts, int segments, GLOBAL real *totals) {
    LOCAL_ARRAY real board[GROUP];
    GLOBAL const real *row = parts + 2 * GROUP_ID * segments;
    real peak = -INFINITE;
    for (int i = THREAD; i < segments; i += GROUP) {
        peak = greater(peak, row[2 * i]);
    }
    peak = team_join(GREATEST, peak, GROUP, board);
    running_sum sum = {0, 0};
    for (int i = THREAD; i < segments; i += GROUP) {
        accumulate(&sum, row[2 * i + 1] * exp_nonpositive(row[2 * i] - finite_peak(peak)));
    }
    real total = team_join(SUM, sum.total, GROUP, board);
    if (THREAD == 0) {
        totals[2 * GROUP_ID] = peak;
        totals[2 * GROUP_ID + 1] = total;
    }
}
