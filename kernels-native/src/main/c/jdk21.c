/* The native methods of dev.himada.spi.jdk21.PinnedCalls. Compiled once, for the baseline. */
#include "pinning.h"

#define METHOD(name, ...) Java_dev_himada_spi_jdk21_PinnedCalls_##name(jni_env env, void *type UNUSED, __VA_ARGS__)

typedef union {
    i64 whole;
    double real;
} word;

/* Calls a kernel of one signature. The platforms' calling conventions differ too much for one call to serve all signatures. */
typedef i64 thunk(i64 kernel, void *const *pointers, const word *words);

#define THUNK(signature) EXPORT i64 himada_thunk_##signature(i64 kernel, void *const *pointers UNUSED, const word *words UNUSED)
#include "thunks.h"

#define AT(name) (void *)((uintptr_t)name + (uintptr_t)name##_address)

EXPORT i64 METHOD(call, i64 function, i64 kernel, array a_array, i64 a_address, array b_array, i64 b_address, array c_array,
                  i64 c_address, array d_array, i64 d_address, i64 w0, i64 w1, i64 w2, i64 w3, i64 w4, i64 w5, i64 w6, i64 w7, i64 w8,
                  i64 w9, i64 w10, i64 w11, i64 w12, i64 w13, i64 w14, i64 w15) {
    PIN(a);
    PIN(b);
    PIN(c);
    PIN(d);
    void *pointers[] = {AT(a), AT(b), AT(c), AT(d)};
    word words[] = {{w0}, {w1}, {w2}, {w3}, {w4}, {w5}, {w6}, {w7}, {w8}, {w9}, {w10}, {w11}, {w12}, {w13}, {w14}, {w15}};
    return ((thunk *)(intptr_t)function)(kernel, pointers, words);
}

EXPORT void *METHOD(trustedLookup, void *lookups) {
    void *field = (*env)->get_static_field_id(env, lookups, "IMPL_LOOKUP", "Ljava/lang/invoke/MethodHandles$Lookup;");
    return field ? (*env)->get_static_object_field(env, lookups, field) : NULL;
}
