package dev.himada.kernels.gpu.offload;

import dev.himada.api.Metric;
import dev.himada.internal.Family;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.ops.attention.KeyScan;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.formula.Interpreter;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.FormulaTableF32;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Collectors;

/** Decides which families a device runs: those that have GPU kernels and that it can round as the contract asks. */
public final class SupportedFamilies {
    private SupportedFamilies() {}

    /** Returns a family's operation or metric, which also says what its contract is. */
    static Enum<?> operation(Family<?> family) {
        return Objects.requireNonNull(((BuiltInFamily<?>) family).operation(), family.name());
    }

    public static boolean covers(Driver.Hardware hardware, Family<?> family) {
        if (!(family instanceof BuiltInFamily<?> builtIn) || !hardware.types().contains(family.element())) {
            return false;
        }
        Object operation = builtIn.operation();
        return switch (operation) {
            case MapOperation map ->
                !map.takesAngles()
                        && (hardware.roundsF32Quotients()
                                || family.element() != Element.F32
                                || !FormulaTableF32.divides(map));

            case Interpreter.Op.FORMULA -> hardware.roundsF32Quotients() || family.element() != Element.F32;
            case Rowwise.Op op -> op != Rowwise.Op.NORMALIZE;
            case KeyScan.Op.ATTEND, Matmul.Op.PRODUCT -> true;
            case null, default ->
                operation instanceof Reduction.Op
                        || operation instanceof Search.Op
                        || operation instanceof Metric
                        || operation instanceof Gemv.Op;
        };
    }

    /** Says what a device cannot run, and why. */
    public static List<String> gaps(Driver.Hardware hardware) {
        List<String> gaps = new ArrayList<>();
        for (Element type : List.of(Element.F32, Element.F64)) {
            if (!hardware.types().contains(type)) {
                gaps.add(type.label() + " is unsupported: it needs subnormals, and groups of " + GpuKernels.GROUP);
            }
        }
        if (hardware.types().contains(Element.F32) && !hardware.roundsF32Quotients()) {
            gaps.add(MapOperation.published().stream()
                    .filter(FormulaTableF32::divides)
                    .map(MapOperation::label)
                    .collect(Collectors.joining(
                            ", ", "f32 formulas, ", " are unsupported: they need correctly rounded quotients")));
        }
        return gaps;
    }
}
