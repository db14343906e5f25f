/*
 * Softmax by row. A team holds a segment of a row in registers, so a row that is one segment is read once. So is a
 * longer row whose groups can wait for each other, in softmax_together. Any other is read twice: for the peak and sum
 * of each segment, and, once softmax_join has merged those, to be scaled.
 */

/* The elements that each thread holds. In the cooperative kernel that is 128 bytes, to keep enough loads in flight. */
#define SOFTMAX_EACH 16
#define TOGETHER_BYTES 128
#define TOGETHER_EACH (TOGETHER_BYTES * 8 / BITS)

#define SOFTMAX_KERNEL BOUNDED_KERNEL(BITS == 64 ? 4 : 0)

/* A row of only -infinity must not subtract its own peak. Its sum of 0 makes it NaN later. */
FUNCTION real finite_peak(real peak) { return peak == -INFINITE ? 0 : peak; }

/* A thread's share of a segment: up to "each" elements, "team" apart, that lie less than "left" beyond its first. */
typedef struct {
    int each;
    int team;
    int left;
} share;

FUNCTION share share_of(int each, int team, wide left) {
    share mine = {each, team, left > each * GROUP ? each * GROUP : (int)left};
    return mine;
}

/* Loads a thread's elements, and returns the maximum over its team. */
FUNCTION real load_segment(real *x, share mine, GLOBAL const real *in, LOCAL real *scratch) {
    UNROLL for (int j = 0; j < mine.each; j++) { x[j] = j * mine.team < mine.left ? in[j * mine.team] : -INFINITE; }
    real peak = -INFINITE;
    UNROLL for (int j = 0; j < mine.each; j++) { peak = fmax(peak, x[j]); }
    return team_reduce(FOLD_MAX, peak, mine.team, scratch);
}

/* Replaces each x by exp(x - peak), and returns the sum over the team. Padding is skipped four elements at a time. */
FUNCTION real exponentiate(real *x, share mine, real peak, LOCAL real *scratch) {
    real shift = finite_peak(peak);
    real sum = 0;
    UNROLL for (int four = 0; four < mine.each; four += 4) {
        if (four * mine.team < mine.left) {
            UNROLL for (int j = four; j < four + 4; j++) {
                x[j] = f_exp_non_positive(x[j] - shift);
                sum += x[j];
            }
        }
    }
    return team_reduce(FOLD_SUM, sum, mine.team, scratch);
}

FUNCTION void store_scaled(const real *x, share mine, real factor, GLOBAL real *out) {
    UNROLL for (int j = 0; j < mine.each; j++) {
        if (j * mine.team < mine.left) {
            out[j * mine.team] = x[j] * factor;
        }
    }
}

/*
 * If parts is given, writes each segment's peak and sum there. Otherwise writes the softmax, using the peak and sum in
 * totals if that is given, or else the segment's own.
 */
SOFTMAX_KERNEL softmax(GLOBAL const real *in, GLOBAL real *out, wide rows, wide cols, int team, int segments, GLOBAL real *parts,
                       GLOBAL const real *totals) {
    LOCAL_ARRAY real scratch[GROUP];
    wide unit = GROUP_ID * (GROUP / team) + THREAD / team;
    wide row = segments == 1 ? unit : unit / segments;
    wide first = (unit - row * segments) * (GROUP * SOFTMAX_EACH) + (THREAD & (team - 1));
    share mine = share_of(SOFTMAX_EACH, team, row < rows ? cols - first : 0);
    wide start = row * cols + first;

    real x[SOFTMAX_EACH];
    real peak = load_segment(x, mine, in + start, scratch);
    peak = totals ? totals[2 * row] : peak;
    real sum = exponentiate(x, mine, peak, scratch);
    if (!parts) {
        store_scaled(x, mine, 1 / (totals ? totals[2 * row + 1] : sum), out + start);
    } else if (THREAD == 0) {
        parts[2 * unit] = peak;
        parts[2 * unit + 1] = sum;
    }
}

KERNEL softmax_join(GLOBAL const real *parts, int segments, GLOBAL real *totals) {
    LOCAL_ARRAY real scratch[GROUP];
    GLOBAL const real *row = parts + 2 * GROUP_ID * segments;
    real peak = -INFINITE;
    for (int i = THREAD; i < segments; i += GROUP) {
        peak = greater(peak, row[2 * i]);
    }
    peak = team_reduce(FOLD_MAX, peak, GROUP, scratch);
    running_sum sum = {0, 0};
    for (int i = THREAD; i < segments; i += GROUP) {
        accumulate(&sum, row[2 * i + 1] * f_exp_non_positive(row[2 * i] - finite_peak(peak)));
    }
    real total = team_reduce(FOLD_SUM, sum.total, GROUP, scratch);
    if (THREAD == 0) {
        totals[2 * GROUP_ID] = peak;
        totals[2 * GROUP_ID + 1] = total;
    }
}

#ifdef __CUDACC__
/* A value is published as its complement, so that 0 means "not yet". A NaN may have every bit set, so it becomes 1. */
FUNCTION word encode(real value) { return value != value ? 1 : ~to_word(value); }

/*
 * Needs a cooperative launch, which only CUDA has. The number of groups is a multiple of segments, which is at most
 * GROUP. Each group publishes its peak and sum in parts, which starts as zeros, and waits for the rest of its row.
 */
SOFTMAX_KERNEL softmax_together(const real *in, real *out, wide rows, wide cols, int segments, volatile word *parts) {
    LOCAL_ARRAY real scratch[GROUP];
    int segment = (int)GROUP_ID % segments;
    /* The groups of a row wait for the slowest, so they get equal shares, of whole cache lines. */
    int span = ((int)(cols - 1) / (32 * segments) + 1) * 32;
    int first = segment * span + THREAD;
    share mine = share_of(TOGETHER_EACH, GROUP, min((int)cols - first, span - THREAD));
    for (wide row = (int)GROUP_ID / segments; row < rows; row += gridDim.x / segments) {
        real x[TOGETHER_EACH];
        real own_peak = load_segment(x, mine, in + row * cols + first, scratch);
        real own_sum = exponentiate(x, mine, own_peak, scratch);

        volatile word *pair = parts + 2 * (row * segments + THREAD);
        if (THREAD == segment) {
            pair[0] = encode(own_peak);
            pair[1] = encode(own_sum);
        }
        /* Threads of one warp must not wait for others before this one has published. */
        __syncwarp();
        word peak_bits = encode(-INFINITE), sum_bits = encode(0);
        if (THREAD < segments) {
            do {
                peak_bits = pair[0];
                sum_bits = pair[1];
            } while (peak_bits == 0 || sum_bits == 0);
        }
        real shift = finite_peak(team_reduce(FOLD_MAX, to_real(~peak_bits), GROUP, scratch));
        real total = team_reduce(FOLD_SUM, to_real(~sum_bits) * f_exp_non_positive(to_real(~peak_bits) - shift), GROUP, scratch);
        store_scaled(x, mine, f_exp_non_positive(own_peak - shift) / total, out + row * cols + first);
    }
}
#endif
