/* The one signature through which ThunkCalls reaches a kernel of any signature. */
#pragma once

#include <stdint.h>

typedef int64_t i64;

typedef union {
    i64 whole;
    double real;
} word;

/* Calls a kernel of one signature. The platforms' calling conventions differ too much for one call to serve all signatures. */
typedef i64 thunk(i64 kernel, void *const *pointers, const word *words);

/* What a guarded call returns after a fault. As a double it is a signalling NaN, and as an index it is out of range. */
#define FAULT INT64_C(0x7FF0BADBADBADBAD)

/* Calls a thunk, and returns FAULT if the kernel touches a page that its file can no longer supply. */
i64 guarded(thunk *function, i64 kernel, void *const *pointers, const word *words);
