package dev.himada.ops.solve;

import dev.himada.api.Storage;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.memory.Element;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.base.BuiltInFamily;
import dev.himada.ops.base.KnownAnswer;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Factorisations. A shape is the rows and columns of the matrix, and a wide one stands for its transpose. */
public final class SolveFamily extends BuiltInFamily<Solver> {
    /** Threads are worth a race from a square of about this many elements. */
    private static final double SHARING_WORK = 16_000;

    private static final int PANEL = 256;

    public SolveFamily(Element element) {
        super("solve", element, Sizing.MATRIX);
    }

    @Override
    public double flops(Shape shape) {
        return shape.work() * ((double) Math.min(shape.m(), shape.n()) * (shape.m() == shape.n() ? 2.0 / 3 : 2) + 20);
    }

    @Override
    public double bytes(Shape shape) {
        return 2 * shape.work() * element().bytes();
    }

    @Override
    public Trial<Solver> trial(Shape shape, Scratch scratch) {
        return new SolveTrial(
                element(),
                (int) Math.max(shape.m(), shape.n()),
                (int) Math.min(shape.m(), shape.n()),
                scratch.choose(SolveTrial.WAYS));
    }

    @Override
    public boolean allocates() {
        return true;
    }

    @Override
    public Shape warmingShape(Shape small) {
        int n = (int) Math.min(small.m(), small.n());
        return n > Solver.SMALL_ROWS ? small : Shape.rows(small.m() == small.n() ? 68 : 78, 68);
    }

    @Override
    public List<Shape> edgeShapes(Depth depth) {
        List<Shape> shapes = new ArrayList<>(List.of(Shape.rows(3, 0), Shape.rows(9, 1), Shape.rows(45, 35)));
        for (int n : depth == Depth.FULL
                ? new int[] {0, 1, 2, 7, 8, 15, 16, 17, 33, 64, 65, 139}
                : new int[] {0, 1, 5, 19, 67}) {
            shapes.add(Shape.rows(n, n));
        }
        return shapes;
    }

    @Override
    protected boolean runsOn(VariantFactory factory) {
        return factory.hasAll(
                Tiles.Op.MATMUL,
                Reduction.Op.DOT,
                Reduction.Op.MAX,
                Reduction.Op.MIN,
                MapOperation.MULTIPLY,
                MapOperation.SCALE);
    }

    /** A solver copies its operands to arrays, so the kind of storage makes no difference to it. */
    @Override
    protected List<Variant<Solver>> variants(VariantFactory factory) {
        Parameter panel = Parameter.of(
                "panel",
                shape -> Math.min(shape.m(), shape.n()) >= 512,
                PANEL,
                factory.set().traits().exact() ? new int[0] : new int[] {64, 128, 192});
        return factory.variants(
                "",
                Variant.ALWAYS,
                Variant.NEVER,
                SHARING_WORK,
                List.of(panel),
                List.of(),
                (storage, pool, parameters) -> new Solver(
                        new RoutineContext(factory, Storage.HEAP, pool),
                        Objects.requireNonNull(parameters.get(panel.name())).number()));
    }

    @Override
    protected void call(Solver kernel, KnownAnswer known) {
        for (SolveTrial trial : List.of(
                new SolveTrial(element(), 19, 19, 0),
                new SolveTrial(element(), 19, 19, 1),
                new SolveTrial(element(), 13, 9, 0))) {
            trial.run(kernel);
            known.add(trial.solution);
            trial.factorAndSolve(kernel);
            known.add(trial.solution);
        }
    }
}
