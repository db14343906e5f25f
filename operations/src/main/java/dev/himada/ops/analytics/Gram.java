package dev.himada.ops.analytics;

import dev.himada.internal.memory.Precision;
import dev.himada.internal.parallel.ScratchPool;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.gemm.Blocking;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Tiles;
import dev.himada.ops.gemm.Workspace;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/** The product aᵀ·a. Only its upper triangle is multiplied, and then mirrored. */
public final class Gram implements Routine {
    /** The rows of the result in one call of the tiles, which then takes about 50 µs. */
    private static final int SLAB = 48;

    /** How many elements of a block are looked at to see whether its products may be subnormal, for each panel of columns. */
    private static final int SAMPLES = 2;

    private final RoutineContext context;
    private final @Nullable Reduction<Object> peak;
    private final @Nullable BlockKernel scaleDown;
    private final Elementwise<Object> scale;
    private final Tiles<Object> tiles;
    private final Transposer transposer;
    private final ScratchPool<Workspace> workspaces;
    private final int panel;

    private final int nc;

    public Gram(RoutineContext context) {
        this.context = context;
        this.peak = context.factory.loadOptional(Reduction.Fused.PEAK, context.storage);
        this.scaleDown = context.factory.loadOptional(BlockKernel.Op.SCALE_DOWN, context.storage);
        this.scale = context.map(MapOperation.SCALE);
        this.tiles = context.factory.load(Tiles.Op.MATMUL, context.storage);
        this.transposer = new Transposer(context);
        this.workspaces = Workspace.pool(context.element, tiles);
        this.panel = tiles.columns();
        this.nc = Blocking.symmetric(context.factory.set().cacheBytes()).nc(context.element, Blocking.KC, panel);
    }

    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        Workers workers = context.workersFor(in, out);
        int panels = (int) Math.ceilDiv(in.cols(), panel);
        int parts = Math.max(1, Math.min(workers.threads(), panels));
        workers.share(
                parts,
                1,
                1,
                (first, end) -> columns(in, out, edge(first, parts, panels, in), edge(end, parts, panels, in)));
        return 0;
    }

    /** Returns the column at which a part starts. The work up to a column grows with its square. */
    private int edge(long part, int parts, int panels, Block in) {
        return (int) Math.min(in.cols(), Math.round(panels * Math.sqrt((double) part / parts)) * panel);
    }

    private void columns(Block in, Block out, int from, int to) {
        if (in.rows() == 0) {
            for (long row = 0; row < out.rows(); row++) {
                context.fill(out, row, from, to, 0);
            }
            return;
        }
        Workspace workspace = workspaces.take();
        int most = Math.min(in.rows(), Blocking.KC);
        Block left = context.element.bytes((long) to * most) <= Blocking.LEFT_BYTES
                ? Block.dense(workspace.left(true), to, most)
                : context.scratch(to, most);
        for (long row = 0; from < to && row < in.rows(); row += Blocking.KC) {
            Block rows = in.part(row, 0, Math.min(in.rows() - row, Blocking.KC), to);
            transposer.copy(rows, left);
            double lift = lift(left.part(0, 0, to, rows.rows()));
            for (int col = from; col < to; col += nc) {
                addBlock(rows, left, out, col, Math.min(to - col, nc), lift, row == 0 ? 0 : 1, workspace);
            }
        }
        workspaces.give(workspace);
        // A square on the diagonal is symmetric as it is, since both of its halves sum the same products in the same
        // order.
        for (int col = from; col < to; col += panel) {
            int width = Math.min(to - col, panel);
            transposer.copy(out.part(0, col, col, width), out.part(col, 0, width, col));
        }
    }

    /**
     * Multiplies a block by a power of two if it has tiny elements, and returns that factor. A sum of their products would be
     * subnormal, which makes each multiply-add on it take an Intel processor over a hundred cycles.
     */
    private double lift(Block left) {
        if (peak == null || scaleDown == null) {
            return 1;
        }
        Precision precision = context.element.precision();
        double least = Math.sqrt(precision.minNormal());
        boolean tiny = false;
        for (int i = 0; !tiny && i < left.rows() / panel * SAMPLES; i++) {
            double size = Math.abs(context.get(left, i * panel / SAMPLES, i % left.cols()));
            tiny = size < least && size > 0;
        }
        if (!tiny) {
            return 1;
        }
        Object base = context.base(left);
        double greatest = 1;
        for (int row = 0; row < left.rows(); row++) {
            greatest = Math.max(greatest, peak.reduce(base, left.at(row, 0), base, left.at(row, 0), left.cols()));
        }
        double room = precision.maxValue() / 4 / Blocking.KC / greatest / greatest;
        double factor = Math.scalb(1.0, Math.max(0, Math.getExponent(room)));
        for (int row = 0; row < left.rows(); row++) {
            scale.map(base, left.at(row, 0), base, left.at(row, 0), base, left.at(row, 0), left.cols(), factor, 0);
        }
        return factor;
    }

    /** Adds the products of some rows of a to a block of columns, down to the diagonal. */
    private void addBlock(
            Block rows, Block left, Block out, int col, int width, double lift, double beta, Workspace workspace) {
        int depth = rows.rows();
        tiles.pack(depth, width, context.base(rows), rows.at(0, col), rows.stride(), 1, workspace.panels);
        try (Gemm<Object> gemm = Gemm.borrow(col + width, depth, width)) {
            gemm.a(context.base(left), left.offset(), left.stride(), 1)
                    .panels(workspace.panels, 0, panel, (long) depth * panel)
                    .c(context.base(out), out.at(0, col), out.stride())
                    .scaled(beta == 0 ? 1 : 1 / lift, beta);
            for (int top = 0, height; top < gemm.m; top += height) {
                // Beside the diagonal, a slab ends where the next panel starts.
                height = top < col ? Math.min(col - top, SLAB) : Math.min(gemm.m - top, panel);
                int skipped = Math.max(0, top - col);
                tiles.multiply(gemm.block(top, 0, skipped, height, depth, width), workspace.spare);
                if (scaleDown != null && beta == 0 && lift > 1) {
                    Block slab = out.part(top, col + skipped, height, width - skipped);
                    scaleDown.run(slab, slab, slab, lift);
                }
            }
        }
    }
}
