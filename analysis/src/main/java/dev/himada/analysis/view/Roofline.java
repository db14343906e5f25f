package dev.himada.analysis.view;

import dev.himada.analysis.trace.Kernel;
import java.util.List;

/**
 * The most that a machine computes and moves.
 *
 * @param rungs the bandwidth at each size of operands, smallest first
 */
public record Roofline(Ceiling f32, Ceiling f64, List<Rung> rungs) {
    /** A rate on one thread and on all: GFLOP/s or GB/s. */
    public record Ceiling(double oneThread, double allThreads) {
        public double of(boolean threaded) {
            return threaded ? allThreads : oneThread;
        }
    }

    /** The bandwidth for operands of some size, which says in which cache they fit. */
    public record Rung(long bytes, Ceiling bandwidth) {}

    static boolean threaded(Kernel kernel) {
        return kernel.variant().endsWith("-mt") || kernel.variant().startsWith("blas");
    }

    /** Returns whether a kernel ran on the CPU and its work is known. */
    static boolean covers(Kernel kernel) {
        return kernel.place() == Kernel.Place.CPU && kernel.bytes() > 0;
    }

    double peak(Kernel kernel) {
        return (kernel.family().endsWith(".f64") ? f64 : f32).of(threaded(kernel));
    }

    /** Returns the bandwidth of the largest rung that is no larger than the operands. */
    double bandwidth(Kernel kernel) {
        Rung found = rungs.getFirst();
        for (Rung rung : rungs) {
            found = rung.bytes <= kernel.bytes() ? rung : found;
        }
        return found.bandwidth.of(threaded(kernel));
    }
}
