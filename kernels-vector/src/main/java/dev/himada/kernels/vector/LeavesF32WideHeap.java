package dev.himada.kernels.vector;

import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Search;
import dev.himada.spi.leaf.Leaves;
import dev.himada.spi.leaf.Specializer;
import dev.himada.spi.leaf.Tiles;
import dev.himada.spi.leaf.Widening;
import java.lang.invoke.MethodHandles;

/** Says which loop serves each operation. */
final class LeavesF32WideHeap implements Leaves<float[]> {
    @Override
    public Reduction<float[]> reduction(Reduction.Op op) {
        Class<? extends Reduction<float[]>> template = switch (op) {
            case DOT, SQUARED_DISTANCE, SUM -> SumF32WideHeap.class;
            case MIN, MAX -> ExtremeF32WideHeap.class;
        };
        return Specializer.specialize(MethodHandles.lookup(), template, op);
    }

    @Override
    public Search<float[]> search(Search.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), SearchF32WideHeap.class, op);
    }

    @Override
    public Elementwise<float[]> elementwise(Elementwise.Op op) {
        return switch (op) {
            case EXP -> curve(Curve.EXP);
            case EXP_SHIFTED -> curve(Curve.EXP_SHIFTED);
            case SIGMOID -> curve(Curve.SIGMOID);
            case TANH -> curve(Curve.TANH);
            default -> arithmetic(op);
        };
    }

    static Elementwise<float[]> arithmetic(Elementwise.Op op) {
        return Specializer.specialize(MethodHandles.lookup(), MapF32WideHeap.class, op);
    }

    static Elementwise<float[]> curve(Curve curve) {
        return Specializer.specialize(MethodHandles.lookup(), CurveF32WideHeap.class, curve);
    }

    @Override
    public Widening widening() {
        return new WideningF32Wide();
    }

    @Override
    public Tiles<float[]> tiles() {
        return new TilesF32WideHeap();
    }
}
