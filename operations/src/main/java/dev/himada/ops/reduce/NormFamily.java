package dev.himada.ops.reduce;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reference.HardInputs;
import dev.himada.ops.reference.ScaledNorm;
import java.util.List;

/** The L2 norm. */
public final class NormFamily extends BuiltInFamily<Reduction<Object>> {

    public NormFamily(Element element) {
        super("norm", element, Sizing.VECTOR);
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * element().bytes();
    }

    @Override
    public Trial<Reduction<Object>> trial(Shape shape, Scratch scratch) {
        ReductionTrial trial = new ReductionTrial(
                element(),
                1,
                shape.n(),
                scratch,
                (a, b) -> ScaledNorm.of(element(), a, 0).expected());
        HardInputs.forSquares(trial.first(), element(), scratch);
        return trial;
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
        return factory.variants(
                (storage, pool) -> new ComposedNorm<>(element(), ReductionFamily.squares(factory, storage, pool)));
    }

    @Override
    protected void call(Reduction<Object> kernel, KnownAnswer known) {
        ReductionFamily.knownFolds(kernel, 1, known);
    }
}
