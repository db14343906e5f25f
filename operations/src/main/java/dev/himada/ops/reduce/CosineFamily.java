package dev.himada.ops.reduce;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Expected;
import dev.himada.internal.check.Operand;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ReferenceSums;
import dev.himada.ops.reference.ScaledNorm;
import java.util.List;

/** The cosine of the angle between two vectors. */
public final class CosineFamily extends BuiltInFamily<Reduction<Object>> {

    public CosineFamily(Element element) {
        super("cosine", element, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return 6 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return 2 * shape.work() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        ReductionTrial trial =
                new ReductionTrial(element(), 2, shape.n(), scratch, (a, b) -> expected(a, b, scratch.wholeRange()));
        for (Operand operand : trial.operands()) {
            HardInputs.acrossTheRange(operand, element(), scratch);
        }
        return trial;
    }

    private Expected expected(Operand a, Operand b, boolean wholeRange) {
        ScaledNorm aLength = ScaledNorm.of(element(), a, 0);
        ScaledNorm bLength = ScaledNorm.of(element(), b, 0);
        boolean specified = wholeRange
                || aLength.degenerate()
                || bLength.degenerate()
                || (aLength.squareIsNormal() && bLength.squareIsNormal());
        return specified ? ReferenceSums.cosine(element(), a, 0, aLength, b, 0, bLength) : Expected.ANYTHING;
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.vectors(depth, 0);
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Reduction.Op.DOT);
    }

    @Override
    protected List<Variant<Reduction<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> new ComposedCosine<>(
                element(),
                ReductionFamily.kernel(factory, Reduction.Op.DOT, storage, pool),
                factory.loadOptional(Reduction.Fused.COSINE, storage)));
    }

    @Override
    protected void call(Reduction<Object> kernel, KnownAnswer known) {
        ReductionFamily.knownFolds(kernel, 2, known);
    }
}
