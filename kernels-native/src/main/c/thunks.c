/* The entry point of dev.himada.kernels.natives.ThunkCalls. Compiled once, for the baseline. */
#include "any_kernel.h"
#include "thunk.h"

#include "thunks.h"

#define AT(name) (void *)(name##_base + (uintptr_t)name##_offset)

EXPORT i64 himada_call(i64 guard, i64 signature, i64 kernel, uintptr_t a_base, i64 a_offset, uintptr_t b_base, i64 b_offset,
                       uintptr_t c_base, i64 c_offset, uintptr_t d_base, i64 d_offset, i64 w0, i64 w1, i64 w2, i64 w3, i64 w4, i64 w5,
                       i64 w6, i64 w7, i64 w8, i64 w9, i64 w10, i64 w11, i64 w12, i64 w13, i64 w14, i64 w15) {
    void *pointers[] = {AT(a), AT(b), AT(c), AT(d)};
    word words[] = {{w0}, {w1}, {w2}, {w3}, {w4}, {w5}, {w6}, {w7}, {w8}, {w9}, {w10}, {w11}, {w12}, {w13}, {w14}, {w15}};
    thunk *function = THUNKS[signature];
    return guard ? guarded(function, kernel, pointers, words) : function(kernel, pointers, words);
}
