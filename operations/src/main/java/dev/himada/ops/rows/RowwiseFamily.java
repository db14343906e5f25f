package dev.himada.ops.rows;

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
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.function.Function;

/** Softmax and the normalisations, of one vector or of each row of a matrix. */
public final class RowwiseFamily extends BuiltInFamily<Rowwise<Object>> {
    private final Rowwise.Op op;

    public RowwiseFamily(String operation, Rowwise.Op op, Element element) {
        super(operation, element, Sizing.ROWS);
        this.op = op;
    }

    /** An exponential counts as one operation. */
    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case SOFTMAX -> 5;
                    case NORMALIZE -> 3;
                    case LAYER_NORM -> 7;
                    case RMS_NORM -> 4;
                };
    }

    @Override
    public double additions(Shape shape) {
        return flops(shape) + (op == Rowwise.Op.SOFTMAX ? shape.work() * MapOperation.EXP.additions() : 0);
    }

    @Override
    public double bytes(Shape shape) {
        return shape.work() * 2 * element().bytes();
    }

    @Override
    public Trial<Rowwise<Object>> trial(Shape shape, Scratch scratch) {
        return new RowwiseTrial(op, element(), shape, scratch);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        return EdgeShapes.rows(depth);
    }

    @Override
    public Enum<?> operation() {
        return op;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return ComposedRows.runsOn(factory);
    }

    @Override
    protected List<Variant<Rowwise<Object>>> variants(VariantFactory factory) {
        return factory.variants((storage, pool) -> kernel(factory, op, storage, pool));
    }

    /** Returns whether an instruction set has the microkernels of every operation on rows. */
    public static boolean runsAll(VariantFactory factory) {
        return ComposedRows.runsOn(factory);
    }

    /** Returns an operation on one thread, which other families use as a step too. */
    public static Rowwise<Object> kernel(VariantFactory factory, Rowwise.Op op, Storage storage) {
        return kernel(factory, op, storage, Workers.NONE);
    }

    private static Rowwise<Object> kernel(VariantFactory factory, Rowwise.Op op, Storage storage, Workers pool) {
        Rowwise<Object> composed = new ComposedRows(factory, storage, Workers.NONE).of(op);
        Rowwise<Object> withinRow = pool.threads() == 1 ? composed : new ComposedRows(factory, storage, pool).of(op);
        return new RowwiseDriver(factory.loadOptional(op, storage), composed, withinRow, pool);
    }

    @Override
    protected void call(Rowwise<Object> kernel, KnownAnswer known) {
        for (int n : KnownAnswer.LENGTHS) {
            // Short rows are worked on several at a time.
            int rows = n < 16 ? 17 : 1;
            Object in = known.base(known.input(rows * n));
            Memory out = known.input(rows * n);
            kernel.apply(in, 0, n, known.base(out), 0, n, rows, n, null, 0, null, 0, 0x1p-10);
            known.add(out);
        }
    }

    @Override
    public Rowwise<Object> withFallback(Rowwise<Object> gpu, Function<DeviceFailure, Rowwise<Object>> cpu) {
        return (in, inAt, inRow, out, outAt, outRow, rows, cols, gain, gainAt, shift, shiftAt, epsilon) -> {
            try {
                gpu.apply(in, inAt, inRow, out, outAt, outRow, rows, cols, gain, gainAt, shift, shiftAt, epsilon);
            } catch (DeviceFailure e) {
                long from = inAt + e.progress() * inRow;
                long to = outAt + e.progress() * outRow;
                int left = rows - (int) e.progress();
                cpu.apply(e).apply(in, from, inRow, out, to, outRow, left, cols, gain, gainAt, shift, shiftAt, epsilon);
            }
        };
    }
}
