package dev.himada.kernels.vector;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Equal inputs must tie wherever they lie, which the error bounds of conformance do not show. */
class MapLoopsTest {
    private static final int N = 4096;
    private static final double[] LIMITS = {
        Double.NaN, Double.POSITIVE_INFINITY, 1e300, 1e30, 746, 104, 1e-42, 1e-320, 0
    };

    @ParameterizedTest
    @EnumSource
    @SuppressWarnings("unchecked")
    void vectorsHaveTheBitsOfTheTail(MapOperation operation) {
        for (Element type : List.of(Element.F32, Element.F64)) {
            Object in = inputs(type, operation);
            for (IsaKernels set : List.of(new VectorKernelsWide(512), new VectorKernelsNarrow(128))) {
                var loop = (Elementwise<Object>) set.load(operation, type, type, Storage.HEAP);
                Object whole = Memory.onHeap(type, N).array;
                Object singly = Memory.onHeap(type, N).array;
                loop.map(in, 0, in, 0, whole, 0, N, 0, 3);
                for (int i = 0; i < N; i++) {
                    loop.map(in, i, in, i, singly, i, 1, 0, 3);
                }
                assertThat(whole).as("%s on %s", type, set.name()).isEqualTo(singly);
            }
        }
    }

    private static Object inputs(Element type, MapOperation operation) {
        Random random = new Random(1);
        Object values = Memory.onHeap(type, N).array;
        for (int i = 0; i < N; i++) {
            double size =
                    i / 2 < LIMITS.length ? LIMITS[i / 2] : Math.scalb(random.nextDouble(), random.nextInt(-8, 11));
            type.set(values, i, i % 2 == 0 || operation == MapOperation.EXP_SHIFTED ? -size : size);
        }
        return values;
    }
}
