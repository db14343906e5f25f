/* What the JNI entry points share: pinning an array, and calling a kernel by its address. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "export.h"
#include "thunk.h"

/* The functions used here have fixed places in the JNI's table, so no JDK's headers are needed to cross-compile. */
typedef const struct jni_functions *const *jni_env;
typedef struct java_array *array;

struct jni_functions {
    void *others[144];
    void *(*get_static_field_id)(jni_env, void *type, const char *name, const char *descriptor);
    void *(*get_static_object_field)(jni_env, void *type, void *field);
    void *more[76];
    void *(*get_primitive_array_critical)(jni_env, array, uint8_t *is_copy);
    void (*release_primitive_array_critical)(jni_env, array, void *elements, int32_t mode);
};

#define UNUSED __attribute__((unused))

/* An operand in native memory has no array, and its offset is its address. */
static inline void *pin(jni_env env, array operand) {
    return operand ? (*env)->get_primitive_array_critical(env, operand, NULL) : NULL;
}

/* An array that is pinned, and is let go at the end of the block. The probe has shown that pinning cannot fail. */
struct pinned {
    jni_env env;
    array operand;
    void *elements;
};

static inline void unpin(const struct pinned *p) {
    if (p->operand) {
        (*p->env)->release_primitive_array_critical(p->env, p->operand, p->elements, 0);
    }
}

#define PIN(name)                                                                                                      \
    __attribute__((cleanup(unpin))) const struct pinned name##_pinned = {env, name##_array, pin(env, name##_array)};   \
    void *name = name##_pinned.elements

#define CALL(result, ...) ((result(*)(__VA_ARGS__))(intptr_t)kernel)
