package dev.himada.tools.timing;

import dev.himada.internal.Specializer;
import java.lang.invoke.MethodHandles;
import java.time.Duration;
import java.util.function.DoubleSupplier;
import java.util.function.IntConsumer;

/** Repeats a call in this JVM for a given time, in a loop that is compiled for that call alone. */
public final class CallTurn implements Turn {
    /**
     * The time of a batch of calls. It is long enough to hide the cost of reading the clock, and short enough that the
     * JIT compiles the loop as a whole method.
     */
    private static final double BATCH_NANOS = 50_000;

    private final IntConsumer loop;
    private final long turnNanos;
    private int batch = 1;

    public CallTurn(DoubleSupplier call, Duration length) {
        loop = Specializer.newCopy(MethodHandles.lookup(), BatchLoop.class, call);
        turnNanos = length.toNanos();
    }

    @Override
    public void wake() {
        loop.accept(1);
    }

    @Override
    public double take() {
        long start = System.nanoTime();
        long calls = 0;
        long elapsed;
        do {
            loop.accept(batch);
            calls += batch;
            elapsed = System.nanoTime() - start;
        } while (elapsed < turnNanos);
        double nanos = (double) elapsed / calls;
        batch = (int) Math.max(1, BATCH_NANOS / nanos);
        return nanos;
    }
}
