/*
 * The native methods of dev.himada.kernels.natives.Jni. Each pins its arrays, calls the kernel whose address it is
 * given, and lets the arrays go. Compiled once, for the baseline.
 */
#include "pinning.h"

#define METHOD(name, ...) Java_dev_himada_kernels_natives_Jni_##name(jni_env env UNUSED, void *type UNUSED, __VA_ARGS__)

/* Returns whether the JVM hands out an array where it lies. Under -Xcheck:jni it hands out copies. */
EXPORT bool METHOD(pinsInPlace, array a_array, array b_array) {
    PIN(a);
    PIN(b);
    return a == b;
}

/* The one native method of dev.himada.internal.jdk21.TrivialCalls. */
EXPORT void *Java_dev_himada_internal_jdk21_TrivialCalls_trustedLookup(jni_env env, void *type UNUSED, void *lookups) {
    void *field = (*env)->get_static_field_id(env, lookups, "IMPL_LOOKUP", "Ljava/lang/invoke/MethodHandles$Lookup;");
    return field ? (*env)->get_static_object_field(env, lookups, field) : NULL;
}

EXPORT int32_t METHOD(ask, i64 kernel, int32_t argument) { return CALL(int32_t, int32_t)(argument); }

EXPORT double METHOD(pair, i64 kernel, array a_array, i64 a_offset, array b_array, i64 b_offset, i64 n) {
    PIN(a);
    PIN(b);
    return CALL(double, void *, i64, void *, i64, i64)(a, a_offset, b, b_offset, n);
}

EXPORT double METHOD(fold, i64 kernel, array a_array, i64 offset, i64 n) {
    PIN(a);
    return CALL(double, void *, i64, i64)(a, offset, n);
}

EXPORT i64 METHOD(find, i64 kernel, array a_array, i64 offset, i64 n) {
    PIN(a);
    return CALL(i64, void *, i64, i64)(a, offset, n);
}

EXPORT void METHOD(unary, i64 kernel, array a_array, i64 a_offset, array out_array, i64 out_offset, i64 n, double p,
                   double q) {
    PIN(a);
    PIN(out);
    CALL(void, void *, i64, void *, i64, i64, double, double)(a, a_offset, out, out_offset, n, p, q);
}

EXPORT void METHOD(zip, i64 kernel, array a_array, i64 a_offset, array b_array, i64 b_offset, array out_array,
                   i64 out_offset, i64 n, double p) {
    PIN(a);
    PIN(b);
    PIN(out);
    CALL(void, void *, i64, void *, i64, void *, i64, i64, double)(a, a_offset, b, b_offset, out, out_offset, n, p);
}

EXPORT void METHOD(softmax, i64 kernel, array in_array, i64 in_offset, i64 in_stride, array out_array, i64 out_offset,
                   i64 out_stride, i64 rows, i64 cols) {
    PIN(in);
    PIN(out);
    CALL(void, void *, i64, i64, void *, i64, i64, i64, i64)
    (in, in_offset, in_stride, out, out_offset, out_stride, rows, cols);
}

EXPORT void METHOD(norm, i64 kernel, array in_array, i64 in_offset, i64 in_stride, array out_array, i64 out_offset,
                   i64 out_stride, i64 rows, i64 cols, array gain_array, i64 gain_offset, array shift_array,
                   i64 shift_offset, double epsilon, uint8_t centred, uint8_t has_gain, uint8_t has_shift) {
    PIN(in);
    PIN(out);
    PIN(gain);
    PIN(shift);
    CALL(void, void *, i64, i64, void *, i64, i64, i64, i64, void *, i64, void *, i64, double, bool, bool, bool)
    (in, in_offset, in_stride, out, out_offset, out_stride, rows, cols, gain, gain_offset, shift, shift_offset, epsilon,
     centred, has_gain, has_shift);
}

EXPORT void METHOD(gemv, i64 kernel, i64 rows, i64 cols, array a_array, i64 a_offset, i64 a_row, array x_array,
                   i64 x_offset, array y_array, i64 y_offset, double alpha, double beta) {
    PIN(a);
    PIN(x);
    PIN(y);
    CALL(void, i64, i64, void *, i64, i64, void *, i64, void *, i64, double, double)
    (rows, cols, a, a_offset, a_row, x, x_offset, y, y_offset, alpha, beta);
}

EXPORT void METHOD(pack, i64 kernel, i64 k, i64 n, array b_array, i64 b_offset, i64 b_row, i64 b_col, i64 panels) {
    PIN(b);
    CALL(void, i64, i64, void *, i64, i64, i64, void *)(k, n, b, b_offset, b_row, b_col, (void *)(intptr_t)panels);
}

EXPORT void METHOD(tiles, i64 kernel, i64 m, i64 k, i64 n, array a_array, i64 a_offset, i64 a_row, i64 a_col,
                   i64 panels, i64 panel_offset, i64 width, i64 panel_stride, array c_array, i64 c_offset, i64 c_row,
                   double alpha, double beta, array bias_array, i64 bias_offset, uint8_t has_bias, int32_t function) {
    PIN(a);
    PIN(c);
    PIN(bias);
    CALL(void, i64, i64, i64, void *, i64, i64, i64, void *, i64, i64, i64, void *, i64, i64, double, double, void *,
         i64, bool, int32_t)
    (m, k, n, a, a_offset, a_row, a_col, (void *)(intptr_t)panels, panel_offset, width, panel_stride, c, c_offset,
     c_row, alpha, beta, bias, bias_offset, has_bias, function);
}

EXPORT void METHOD(direct, i64 kernel, i64 m, i64 k, i64 n, array a_array, i64 a_offset, i64 a_row, i64 a_col,
                   array b_array, i64 b_offset, i64 b_row, array c_array, i64 c_offset, i64 c_row, double alpha,
                   double beta, array bias_array, i64 bias_offset, uint8_t has_bias, int32_t function) {
    PIN(a);
    PIN(b);
    PIN(c);
    PIN(bias);
    CALL(void, i64, i64, i64, void *, i64, i64, i64, void *, i64, i64, void *, i64, i64, double, double, void *, i64,
         bool, int32_t)
    (m, k, n, a, a_offset, a_row, a_col, b, b_offset, b_row, c, c_offset, c_row, alpha, beta, bias, bias_offset,
     has_bias, function);
}

EXPORT void METHOD(score, i64 kernel, array queries_array, i64 query_offset, i64 query_stride, i64 query_count,
                   array rows_array, i64 rows_offset, i64 row_stride, i64 cols, i64 count, array ids_array,
                   array scores_array, int32_t metric, uint8_t bytes) {
    PIN(queries);
    PIN(rows);
    PIN(ids);
    PIN(scores);
    CALL(void, void *, i64, i64, i64, void *, i64, i64, i64, i64, void *, void *, int32_t, bool)
    (queries, query_offset, query_stride, query_count, rows, rows_offset, row_stride, cols, count, ids, scores, metric,
     bytes);
}

EXPORT int32_t METHOD(screen, i64 kernel, i64 panels, array matrix_array, i64 offset, i64 stride, i64 cols, i64 count,
                      array ids_array, array values_array, int32_t metric, int32_t queries, int32_t flags) {
    PIN(matrix);
    PIN(ids);
    PIN(values);
    return CALL(int32_t, i64, void *, i64, i64, i64, i64, void *, void *, int32_t, int32_t, int32_t)(
        panels, matrix, offset, stride, cols, count, ids, values, metric, queries, flags);
}

EXPORT void METHOD(dense, i64 kernel, array a_array, array b_array, array c_array, i64 m, i64 k, i64 n, i64 a_offset,
                   i64 b_offset, i64 c_offset) {
    PIN(a);
    PIN(b);
    PIN(c);
    CALL(void, void *, void *, void *, i64, i64, i64, i64, i64, i64)(a, b, c, m, k, n, a_offset, b_offset, c_offset);
}

EXPORT i64 METHOD(block, i64 kernel, array a_array, i64 a_offset, i64 a_row, array b_array, i64 b_offset, array out_array,
                  i64 out_offset, i64 out_row, i64 rows, i64 cols, double pivot) {
    PIN(a);
    PIN(b);
    PIN(out);
    return CALL(i64, void *, i64, i64, void *, i64, void *, i64, i64, i64, i64, double)(
        a, a_offset, a_row, b, b_offset, out, out_offset, out_row, rows, cols, pivot);
}

EXPORT void METHOD(encoded, i64 kernel, i64 a, i64 a_offset, i64 pitch, i64 weights, i64 weights_offset, i64 panel_bytes, i64 block,
                   i64 m, i64 k, i64 n, array c_array, i64 c_offset, i64 c_row, double alpha, double beta, array bias_array,
                   i64 bias_offset, int32_t activation) {
    PIN(c);
    PIN(bias);
    CALL(void, i64, i64, i64, i64, i64, i64, i64, i64, i64, i64, void *, i64, i64, double, double, void *, i64, int32_t)
    (a, a_offset, pitch, weights, weights_offset, panel_bytes, block, m, k, n, c, c_offset, c_row, alpha, beta, bias, bias_offset,
     activation);
}
