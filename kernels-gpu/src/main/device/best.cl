/* Picks the k best of each segment of each row: the first step of top-k. The host merges segments. */

#define BEST_EACH 16
#define BEST_MOST_K 128

/* Returns a number that orders as x does, with the zeros alike and NaN lowest. 0 marks a place as taken. */
FUNCTION word rank_of(real x) {
    word bits = to_word(x == 0 ? 0 : x);
    return x != x ? 1 : (bits & SIGN_BIT) ? ~bits : bits | SIGN_BIT;
}

/* Writes k pairs for each group, best first: a place in the segment, or -1 if none is left, and the value there. */
KERNEL best(GLOBAL const real *values, wide cols, int segments, real sign, int k, GLOBAL real *out) {
    LOCAL_ARRAY word ranks[GROUP];
    LOCAL_ARRAY int places[GROUP];
    wide first = GROUP_ID % segments * (GROUP * BEST_EACH);
    GLOBAL const real *segment = values + GROUP_ID / segments * cols + first;
    word mine[BEST_EACH];
    UNROLL for (int j = 0; j < BEST_EACH; j++) {
        int at = j * GROUP + THREAD;
        mine[j] = first + at < cols ? rank_of(sign * segment[at]) : 0;
    }
    for (int found = 0; found < k; found++) {
        word top = 0;
        int place = -1;
        UNROLL for (int j = 0; j < BEST_EACH; j++) {
            place = mine[j] > top ? j * GROUP + THREAD : place;
            top = mine[j] > top ? mine[j] : top;
        }
        ranks[THREAD] = top;
        places[THREAD] = place;
        BARRIER();
        /* Sixteen threads merge sixteen entries each, and then every thread merges theirs. */
        if (THREAD < 16) {
            for (int i = THREAD + 16; i < GROUP; i += 16) {
                if (ranks[i] > ranks[THREAD] || (ranks[i] == ranks[THREAD] && places[i] < places[THREAD])) {
                    ranks[THREAD] = ranks[i];
                    places[THREAD] = places[i];
                }
            }
        }
        BARRIER();
        for (int i = 0; i < 16; i++) {
            if (ranks[i] > top || (ranks[i] == top && places[i] < place)) {
                top = ranks[i];
                place = places[i];
            }
        }
        UNROLL for (int j = 0; j < BEST_EACH; j++) { mine[j] = j * GROUP + THREAD == place ? 0 : mine[j]; }
        if (THREAD == 0) {
            out[(GROUP_ID * k + found) * 2] = (real)place;
            out[(GROUP_ID * k + found) * 2 + 1] = place < 0 ? 0 : segment[place];
        }
        BARRIER();
    }
}
