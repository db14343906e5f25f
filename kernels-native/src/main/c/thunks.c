/* The generated thunks, and their entry points for dev.himada.kernels.natives.ThunkCalls. Compiled once, for the baseline. */
#include "any_kernel.h"
#include "thunk.h"

static inline i64 enter(i64 guard, thunk *function, i64 kernel, void *const *pointers, const word *words) {
    return guard ? guarded(function, kernel, pointers, words) : function(kernel, pointers, words);
}

#include "thunks.h"
