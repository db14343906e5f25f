package dev.himada.ops.analytics;

import dev.himada.internal.parallel.Workers;
import dev.himada.ops.analytics.ListedRows.Part;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.base.Layered;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Adds row i to the row of out that index i names. A target takes a run of rows in order. Its sum is then carried away, as in a
 * counter with several digits, and the next run starts from zero. The error therefore does not grow with the number of rows.
 */
public final class ScatterAdd implements Routine {
    /** The rows in a run. They are counted in a byte, which turns negative at this number. */
    private static final int RUN = 128;

    /** How many sums a digit takes before it is carried to the next. */
    private static final int BASE = 16;

    private final RoutineContext context;
    private final Elementwise<Object> add;
    private final ListedRows fused;

    public ScatterAdd(RoutineContext context) {
        this.context = context;
        this.add = context.map(MapOperation.ADD);
        this.fused = context.factory.has(ListedRows.Op.SCATTER_ADD)
                ? context.factory.load(ListedRows.Op.SCATTER_ADD, context.storage)
                : this::addRows;
    }

    /** Each thread owns some rows of out. Every part reads all indices, so there is only one for each thread. */
    @Override
    public double run(Block in, Block other, int[] indices, Block out) {
        boolean counted = mayFillRun(indices, in.rows(), out.rows());
        Workers workers = context.workersFor(in, out);
        long owned = Math.max(1, Math.ceilDiv(out.rows(), workers.threads()));
        workers.share(out.rows(), 1, owned, (first, end) -> scatter(in, indices, out, (int) first, (int) end, counted));
        return 0;
    }

    /** Returns false if no target can get a whole run of rows. A large table then needs no count for each of its rows. */
    private static boolean mayFillRun(int[] indices, int rows, int targets) {
        if (rows < RUN || targets <= rows) {
            return rows >= RUN;
        }
        byte[] counts = new byte[Integer.highestOneBit(rows)];
        for (int row = 0; row < rows; row++) {
            if (++counts[indices[row] & (counts.length - 1)] < 0) {
                return true;
            }
        }
        return false;
    }

    private void scatter(Block in, int[] indices, Block out, int first, int end, boolean counted) {
        Part part = new Part(in, indices, out, first, end, new byte[counted ? end - first : 0]);
        Map<Integer, Carried> carried = counted ? new HashMap<>() : Map.of();
        ListedRows kernel = in.cols() <= IsaKernels.PIECE ? fused : this::addRows;
        long piece = Math.max(1, IsaKernels.PIECE / Math.max(1, in.cols()));
        for (int row = 0; row < in.rows() && in.cols() > 0; ) {
            int stop = (int) Math.min(in.rows(), row + piece);
            row = kernel.move(part, row, stop);
            if (row < stop) {
                int target = indices[row++];
                part.counts()[target - first] = 0;
                carried.computeIfAbsent(target, unused -> new Carried()).take(out, target);
            }
        }
        carried.forEach((target, runs) -> runs.digits.forEach(digit -> addRow(digit, 0, out, target)));
    }

    private int addRows(Part part, int start, int stop) {
        Block in = part.rows();
        Object terms = context.base(in);
        Object sums = context.base(part.table());
        Elementwise<Object> kernel = Layered.shortcut(add, in.cols());
        for (int row = start; row < stop; row++) {
            int target = part.ids()[row];
            if (part.owns(target)) {
                long to = part.table().at(target, 0);
                kernel.map(sums, to, terms, in.at(row, 0), sums, to, in.cols(), 0, 0);
                if (part.fills(target)) {
                    return row;
                }
            }
        }
        return stop;
    }

    private void addRow(Block from, int row, Block to, int target) {
        Object sums = context.base(to);
        add.map(sums, to.at(target, 0), context.base(from), from.at(row, 0), sums, to.at(target, 0), from.cols(), 0, 0);
    }

    /** The sums of one target's finished runs. */
    private final class Carried {
        final List<Block> digits = new ArrayList<>();
        private int runs;

        void take(Block out, int target) {
            move(out, target, 0);
            for (int digit = 0, count = ++runs; count % BASE == 0; digit++, count /= BASE) {
                move(digits.get(digit), 0, digit + 1);
            }
        }

        private void move(Block from, int row, int digit) {
            if (digit == digits.size()) {
                digits.add(context.scratch(1, from.cols()));
            }
            addRow(from, row, digits.get(digit), 0);
            context.fill(from, row, 0, from.cols(), 0);
        }
    }
}
