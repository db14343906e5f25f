/*
 * The JNI methods. Those of the class Calls are generated: each pins its arrays, calls the kernel whose address it is given, and
 * lets the arrays go. Compiled once, for the baseline.
 */
#include <stddef.h>

#include "any_kernel.h"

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

/* An operand in native memory has no array. */
static inline void *pin(jni_env env, array operand) { return operand ? (*env)->get_primitive_array_critical(env, operand, NULL) : NULL; }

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

#define PIN(name) \
    __attribute__((cleanup(unpin))) const struct pinned name##_pinned = {env, name##_array, pin(env, name##_array)}; \
    void *name = name##_pinned.elements

#define UNUSED __attribute__((unused))
#define METHOD(name, ...) Java_dev_himada_kernels_natives_##name(jni_env env UNUSED, void *type UNUSED, __VA_ARGS__)

#include "jni_methods.h"

/* Returns whether the JVM hands out an array where it lies. Under -Xcheck:jni it hands out copies. */
EXPORT bool METHOD(Jni_pinsInPlace, array a_array, array b_array) {
    PIN(a);
    PIN(b);
    return a == b;
}

EXPORT int32_t METHOD(Jni_ask, int64_t function, int32_t argument) { return ((int32_t (*)(int32_t))(intptr_t)function)(argument); }

/* The one native method of dev.himada.internal.jdk21.TrivialCalls. */
EXPORT void *Java_dev_himada_internal_jdk21_TrivialCalls_trustedLookup(jni_env env, void *type UNUSED, void *lookups) {
    void *field = (*env)->get_static_field_id(env, lookups, "IMPL_LOOKUP", "Ljava/lang/invoke/MethodHandles$Lookup;");
    return field ? (*env)->get_static_object_field(env, lookups, field) : NULL;
}
