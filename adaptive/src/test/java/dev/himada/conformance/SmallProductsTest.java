package dev.himada.conformance;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.Families;
import dev.himada.ops.gemm.Matmul;
import java.util.function.IntUnaryOperator;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Plain products of whole matrices have kernels of their own, which trials with random strides and factors seldom reach. */
class SmallProductsTest {
    private static final int GUARD = 16;

    @ParameterizedTest
    @EnumSource(names = {"F32", "F64"})
    @SuppressWarnings("unchecked")
    void everyTileAndTailIsExact(Element type) {
        var family = (Family<Matmul<Object>>) Families.named("matmul." + type.label());
        Subjects.all().kernels(family, Storage.HEAP).forEach((name, kernel) -> {
            if (name.contains("-direct")) {
                for (int m = 1; m <= 17; m++) {
                    for (int n = 1; n <= 100; n++) {
                        check(type, name, kernel, m, 1 + (m + n) % 5, n);
                    }
                }
                check(type, name, kernel, 1, 700, 517);
            } else if (name.startsWith("native") && !name.contains("sse")) {
                // The rows of a are a page apart, and several blocks of b pass over them, so a is packed.
                check(type, name, kernel, 200, 1030, 1100);
            }
        });
    }

    private static void check(Element type, String name, Matmul<Object> kernel, int m, int k, int n) {
        Object a = filled(type, 1 + m * k, i -> (i - 1) / k % 3 + (i - 1) % k % 2);
        Object b = filled(type, 2 + k * n, i -> (i - 2) / n % 3 + (i - 2) % n % 7);
        Object c = filled(type, m * n + 2 * GUARD, unused -> -1);

        kernel.multiplyDense(m, k, n, a, 1, b, 2, c, GUARD);

        int[][] sums = new int[3][7];
        for (int p = 0; p < k; p++) {
            for (int i = 0; i < 21; i++) {
                sums[i / 7][i % 7] += (i / 7 + p % 2) * (p % 3 + i % 7);
            }
        }
        for (int i = -GUARD; i < m * n + GUARD; i++) {
            if (type.get(c, GUARD + i) != (i < 0 || i >= m * n ? -1 : sums[i / n % 3][i % n % 7])) {
                throw new AssertionError(name + " at " + m + "x" + k + "x" + n + ", element " + i);
            }
        }
    }

    private static Object filled(Element type, int length, IntUnaryOperator value) {
        Object array = Memory.onHeap(type, length).array;
        for (int i = 0; i < length; i++) {
            type.set(array, i, value.applyAsInt(i));
        }
        return array;
    }
}
