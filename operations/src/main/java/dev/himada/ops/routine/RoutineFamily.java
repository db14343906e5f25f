package dev.himada.ops.routine;

import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import dev.himada.ops.analytics.ListedRows;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.EdgeShapes;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.util.ArrayList;
import java.util.List;

/** The family of one {@link RoutineOp}. */
final class RoutineFamily extends BuiltInFamily<Routine> {
    private final RoutineOp op;

    RoutineFamily(RoutineOp op, Element element) {
        super(op.label(), element, op.sizing());
        this.op = op;
    }

    @Override
    public double flops(Shape shape) {
        return shape.work()
                * switch (op) {
                    case GRAM -> (double) shape.n() + 1;
                    case SORT -> Math.log((double) shape.n() + 1) / Math.log(2);
                    case VARIANCE, VARIANCE_COLUMNS -> 5;
                    case NORM_ROWS, CONV1D -> 2;
                    default -> 1;
                };
    }

    @Override
    public double bytes(Shape shape) {
        return (op.input(shape).work()
                        + (double) Math.max(0, op.secondLength(shape))
                        + op.output(shape, RoutineOp.USUAL_COUNT).work())
                * element().bytes();
    }

    @Override
    public Trial<Routine> trial(Shape shape, Scratch scratch) {
        return new RoutineTrial(op, element(), shape, scratch);
    }

    @Override
    public boolean allocates() {
        return true;
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        if (op.sizing() == Sizing.VECTOR) {
            return EdgeShapes.vectors(depth, 0);
        }
        List<Shape> shapes = new ArrayList<>(List.of(
                Shape.rows(0, 5),
                Shape.rows(3, 0),
                Shape.rows(1, 1),
                Shape.rows(19, 3),
                Shape.rows(5, 37),
                Shape.rows(259, 9),
                Shape.rows(3, op == RoutineOp.GRAM ? 67 : 1031)));
        if (depth == Depth.FULL) {
            for (int cols = 1; cols <= 70; cols++) {
                shapes.add(Shape.rows(1 + cols * 7 % 19, cols));
            }
            shapes.addAll(List.of(
                    Shape.rows(65, 131), Shape.rows(8300, 2), Shape.rows(2, op == RoutineOp.GRAM ? 270 : 8300)));
        }
        return shapes;
    }

    /** A transpose, a sort and a gather only move elements, which the Vector API does no faster than plain Java. */
    @Override
    protected boolean runsOn(VariantFactory factory) {
        KernelOperation<?> mover = switch (op) {
            case TRANSPOSE -> BlockKernel.Op.TRANSPOSE;
            case SORT -> BlockKernel.Op.SORT;
            case GATHER -> ListedRows.Op.GATHER;
            default -> null;
        };
        if (mover != null) {
            return factory.set().traits().code() == Traits.Code.JAVA || factory.has(mover);
        }
        return factory.hasAll(
                Reduction.Op.SUM,
                Reduction.Op.DOT,
                Reduction.Op.MAX,
                Reduction.Op.MIN,
                MapOperation.ADD,
                MapOperation.SUBTRACT,
                MapOperation.MULTIPLY,
                MapOperation.DIVIDE,
                MapOperation.SHIFT,
                MapOperation.SCALE,
                MapOperation.AXPY,
                Tiles.Op.MATMUL);
    }

    @Override
    protected List<Variant<Routine>> variants(VariantFactory factory) {
        List<Variant<Routine>> variants =
                factory.variants((storage, pool) -> op.driver(new RoutineContext(factory, storage, pool)));
        // The JDK's sort has no form for our threads.
        return op == RoutineOp.SORT && !factory.has(BlockKernel.Op.SORT) ? variants.subList(0, 1) : variants;
    }

    @Override
    protected void call(Routine kernel, KnownAnswer known) {
        Shape shape = op.sizing() == Sizing.VECTOR ? Shape.vector(309) : Shape.rows(19, op == RoutineOp.GRAM ? 21 : 83);
        Block in = operand(known, op.input(shape));
        Block other = op.secondLength(shape) < 0 ? in : operand(known, Shape.vector(op.secondLength(shape)));
        Block out = op == RoutineOp.LARGEST
                ? Block.dense(Memory.onHeap(element(), 3), 1, 3)
                : operand(known, op.output(shape, 3));
        int[] indices = new int[Math.max(3, in.rows())];
        indices[1] = 2;
        known.add(kernel.run(in, other, indices, out));
        known.add(out.memory());
    }

    private static Block operand(KnownAnswer known, Shape shape) {
        return Block.dense(known.input((int) shape.work()), (int) shape.m(), shape.n());
    }
}
