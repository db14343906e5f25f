package dev.himada.ops.formula;

import dev.himada.internal.parallel.Loop;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.language.Pass;
import java.util.Arrays;

/** Makes one pass of a call. Its elements are cut into parts for the threads, each part into pieces, and each piece into strips. */
@SuppressWarnings("NullAway") // The first run makes a plan.
final class Traversal implements Loop {
    private static final int MOST_PARTS = 256;

    /** A piece costs at most this many exponentials, so that native code returns before it holds up a safepoint. */
    private static final double PIECE_COST = 1 << 18;

    private final FormulaCall call;
    private final Pass pass;
    private final Placement placement;
    private final Total[] totals;
    private final int strip;
    private final long pieceSize;

    // The plan, and what it was made for.
    private FormulaDriver driver;
    private int version;
    private Workers workers;
    private long items;
    private long partSize;
    private int parts;
    private Frame[] frames = {};

    Traversal(FormulaCall call, Pass pass) {
        this.call = call;
        this.pass = pass;
        this.placement = new Placement(call, pass);
        this.totals = Total.of(call, pass);
        this.strip = Interpreter.STRIP_BYTES / call.element.bytes();
        this.pieceSize =
                Math.clamp((long) (PIECE_COST / pass.cost / strip), 1, IsaKernels.PIECE / strip) * (long) strip;
    }

    @SuppressWarnings("ReferenceEquality") // Each variant has one driver.
    void run(FormulaDriver chosen) {
        if (chosen != driver || version != call.version) {
            plan(chosen);
        }
        if (parts == 1) {
            frame(0).run(driver.interpreter(), 0, items, pieceSize);
        } else {
            workers.unlessBrief(items * (pass.operands.length + pass.cost)).run(items, partSize, partSize, this);
        }
        for (int r = 0; r < totals.length; r++) {
            Total total = totals[r];
            total.clear();
            for (int part = 0; part < parts; part++) {
                total.add(frames[part].results[r]);
            }
            call.values[pass.reductions[r]] = total.finish(call.element, items);
        }
    }

    private void plan(FormulaDriver chosen) {
        driver = chosen;
        version = call.version;
        boolean ordered = driver.exact() && totals.length > 0;
        placement.update(driver, ordered);
        items = placement.rows * placement.cols;
        workers = call.confined ? Workers.NONE : driver.workers();
        long wanted =
                ordered ? 4L * strip : workers.partSize(items, pass.operands.length + pass.cost, Placement.LONG_ROW);
        partSize = Math.max(wanted, Math.ceilDiv(items, (long) MOST_PARTS * strip) * strip);
        parts = (int) Math.ceilDiv(items, partSize);
        if (frames.length < parts) {
            frames = Arrays.copyOf(frames, parts);
        }
    }

    @Override
    public void run(long first, long end) {
        frame((int) (first / partSize)).run(driver.interpreter(), first, end, pieceSize);
    }

    /** A thread makes its own, so that those of two threads do not share a cache line. */
    private Frame frame(int part) {
        if (frames[part] == null) {
            frames[part] = new Frame(call, pass, placement);
        }
        return frames[part];
    }
}
