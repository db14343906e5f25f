package dev.himada.kernels.scalar;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.conformance.Conformance;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.gemm.Tiles;
import java.util.List;
import org.junit.jupiter.api.Test;

/** An instruction set may supply only some microkernels, as one for matrix units would. */
class SparseKernelsTest {
    private final IsaKernels scalar = new ScalarKernels(false);

    private final IsaKernels tilesOnly = new IsaKernels("tiles", new Traits(Traits.Code.NATIVE, 1024, 1, false)) {
        @Override
        public boolean has(KernelOperation<?> operation, Element first, Element second) {
            return operation == Tiles.Op.MATMUL && first == Element.F32;
        }

        @Override
        public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
            assertThat(has(operation, first, second)).isTrue();
            return scalar.load(operation, first, second, storage);
        }
    };

    @Test
    void aSetGetsJustTheFamiliesThatItsMicrokernelsSufficeFor() throws MismatchException {
        assertThat(Families.all())
                .filteredOn(family -> !IsaKernels.variants(List.of(tilesOnly), family, Workers.NONE)
                        .isEmpty())
                .extracting(Family::name)
                .containsExactly(
                        "matmul.f32",
                        "matmul-bias-relu.f32",
                        "matmul-bias-gelu.f32",
                        "matmul-bias-silu.f32",
                        "matmul-packed.f32",
                        "matmul-f16.f32",
                        "matmul-bf16.f32",
                        "matmul-int8.f32",
                        "matmul-int4.f32");

        var variant = IsaKernels.variants(List.of(tilesOnly), FamiliesF32.MATMUL, Workers.NONE)
                .getFirst();
        Conformance.verify(FamiliesF32.MATMUL, variant.kernels().apply(Storage.HEAP), Storage.HEAP, Depth.QUICK);
    }

    @Test
    void threadsGoToTheWidestSetThatCanRunEachFamily() {
        try (Workers workers = new Workers(2, null)) {
            List<IsaKernels> sets = List.of(scalar, tilesOnly);

            assertThat(IsaKernels.variants(sets, FamiliesF32.MATMUL, workers))
                    .extracting(Variant::name)
                    .containsExactly("scalar", "tiles", "tiles-mt");
            assertThat(IsaKernels.variants(sets, FamiliesF32.SUM, workers))
                    .extracting(Variant::name)
                    .containsExactly("scalar", "scalar-mt");
        }
    }
}
