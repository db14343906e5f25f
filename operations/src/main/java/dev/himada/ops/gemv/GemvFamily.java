package dev.himada.ops.gemv;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** The product of a matrix and a vector, with a stride and scaling. */
public final class GemvFamily extends BuiltInFamily<Gemv<Object>> {

    public GemvFamily(Element element) {
        super("gemv", element, Sizing.MATRIX);
    }

    @Override
    public double flops(Shape shape) {
        return 2 * shape.work();
    }

    @Override
    public double bytes(Shape shape) {
        return (shape.work() + shape.m() + shape.n()) * element().bytes();
    }

    @Override
    public Trial<Gemv<Object>> trial(Shape shape, Scratch scratch) {
        return new GemvTrial(element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(
                Shape.rows(0, 5),
                Shape.rows(3, 0),
                Shape.rows(1, 1),
                Shape.rows(19, 3),
                Shape.rows(7, 255),
                Shape.rows(33, 1025)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= EdgeShapes.LONGEST_SWEPT; cols++) {
                shapes.add(Shape.rows(1 + cols * 5 % 11, cols));
            }
            shapes.addAll(List.of(Shape.rows(1100, 7), Shape.rows(35, 4097), Shape.rows(3, IsaKernels.PIECE + 1)));
        }
        return shapes;
    }

    @Override
    public Enum<?> operation() {
        return Gemv.Op.GEMV;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.has(Reduction.Op.DOT);
    }

    @Override
    protected List<Variant<Gemv<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> kernel(factory, storage, pool));
    }

    public static Gemv<Object> kernel(VariantFactory factory, Storage storage, Workers pool) {
        return new GemvDriver(
                factory.loadOptional(Gemv.Op.GEMV, storage),
                new ComposedGemv(
                        factory.element(), ReductionFamily.kernel(factory, Reduction.Op.DOT, storage, Workers.NONE)),
                pool);
    }

    @Override
    protected void call(Gemv<Object> kernel, KnownAnswer known) {
        int rows = 9;
        int cols = 83;
        Object a = known.base(known.input(rows * cols));
        Object x = known.base(known.input(cols));
        Memory y = known.input(rows);
        kernel.multiply(rows, cols, a, 0, cols, x, 0, known.base(y), 0, 1, 0);
        known.add(y);
    }

    @Override
    public Gemv<Object> withFallback(Gemv<Object> gpu, Function<DeviceFailure, Gemv<Object>> cpu) {
        return (rows, cols, a, aAt, aRow, x, xAt, y, yAt, alpha, beta) -> {
            try {
                gpu.multiply(rows, cols, a, aAt, aRow, x, xAt, y, yAt, alpha, beta);
            } catch (DeviceFailure e) {
                int done = (int) e.progress();
                cpu.apply(e)
                        .multiply(rows - done, cols, a, aAt + done * aRow, aRow, x, xAt, y, yAt + done, alpha, beta);
            }
        };
    }
}
