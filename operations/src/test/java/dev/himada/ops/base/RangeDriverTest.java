package dev.himada.ops.base;

import static dev.himada.ops.base.IsaKernels.PIECE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesI8;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.ByteDot;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.lang.reflect.Proxy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Native code must return soon, so no driver may give its microkernel more than the contract allows. */
class RangeDriverTest {
    private static final int ROWS = 1003;
    private static final int COLS = 500;
    private static final int N = ROWS * COLS;

    /** Has every microkernel, and each only notes how many elements it was given. */
    private static final class Recorder extends IsaKernels {
        final List<Long> sizes = new ArrayList<>();

        Recorder() {
            super("recorder", new Traits(Traits.Code.NATIVE, 128, 1, false));
        }

        @Override
        public boolean has(KernelOperation<?> operation, Element first, Element second) {
            return true;
        }

        @Override
        public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
            Class<?>[] contracts = {
                Reduction.class, ByteDot.class, Search.class, Elementwise.class, Gemv.class, Rowwise.class
            };
            return Proxy.newProxyInstance(getClass().getClassLoader(), contracts, (proxy, method, args) -> {
                sizes.add(
                        switch (method.getName()) {
                            case "reduce", "dot" -> (long) args[4];
                            case "find" -> (long) args[2];
                            case "map" -> (long) args[6];
                            case "multiply" -> (long) (int) args[0] * (int) args[1];
                            default -> (int) args[6] * (long) args[7];
                        });
                return method.getReturnType() == long.class ? (Object) (-1L) : (Object) 0.0;
            });
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 3})
    void piecesAreBoundedAndCoverTheCall(int threads) {
        float[] a = {};
        check(FamiliesF32.DOT, threads, PIECE, dot -> dot.reduce(a, 0, a, 0, N));
        check(FamiliesI8.DOT, threads, PIECE, dot -> dot.dot(a, 0, a, 0, N));
        check(FamiliesI8.MEMCHR, threads, PIECE, memchr -> memchr.find(a, 0, N, 7));
        check(MapOperation.ADD.on(Element.F32), threads, PIECE, add -> add.map(a, 0, a, 0, a, 0, N, 0, 0));
        check(FamiliesF32.GEMV, threads, 4 * PIECE, gemv -> gemv.multiply(ROWS, COLS, a, 0, COLS, a, 0, a, 0, 1, 0));
        check(
                FamiliesF32.SOFTMAX,
                threads,
                PIECE,
                rows -> rows.apply(a, 0, COLS, a, 0, COLS, ROWS, COLS, a, 0, a, 0, 0));
    }

    private static <K> void check(Family<K> family, int threads, long most, Consumer<K> call) {
        Recorder set = new Recorder();
        try (Workers workers = new Workers(threads, task -> {})) {
            call.accept(IsaKernels.variants(List.of(set), family, workers)
                    .getLast()
                    .kernels()
                    .apply(Storage.HEAP));
        }
        assertThat(set.sizes).as(family.name()).allMatch(size -> size > 0 && size <= most);
        assertThat(set.sizes.stream().mapToLong(size -> size).sum())
                .as(family.name())
                .isEqualTo(N);
    }
}
