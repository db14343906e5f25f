/*
 * Reads a misaligned operand with aligned loads, and shifts the lanes into place. A 64-byte load that is not aligned
 * always spans two cache lines, which halves the speed of a loop that loads bound. Java arrays are rarely aligned.
 */
#pragma once

#include "../simd/simd.h"

#if HAS_JOIN
/* Below this length, starting and ending a reader costs more than it saves. */
#define READER_FROM (32 * WIDTH)

struct reader {
    const cell *next;
    vec previous;
    int64_t skipped;
};

INLINE struct reader reader_at(const cell *p) {
    int64_t head = before_boundary(p + 1) + 1;
    return (struct reader){p + head, v_load_head(p, head), WIDTH - head};
}

/* Returns the next vector. The operand must go on for at least one more. */
INLINE vec read_next(struct reader *r) {
    vec low = r->previous;
    r->previous = v_load_once(r->next);
    r->next += WIDTH;
    return v_join(low, r->previous, r->skipped);
}
#endif
