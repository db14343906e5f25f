package dev.himada.analysis.query;

import dev.himada.analysis.trace.Kernel;
import java.util.List;

/**
 * A machine's peak arithmetic rates and memory bandwidths.
 *
 * @param levels the bandwidth at each size of operands, smallest first
 */
public record Roofline(Ceiling f32, Ceiling f64, List<BandwidthLevel> levels) {
    /** A rate on one thread and on all: GFLOP/s or GB/s. */
    public record Ceiling(double oneThread, double allThreads) {
        public double of(boolean threaded) {
            return threaded ? allThreads : oneThread;
        }
    }

    /** The bandwidth for operands of some size, which says in which cache they fit. */
    public record BandwidthLevel(long bytes, Ceiling bandwidth) {}

    /** Returns whether a kernel used several threads. A trace has only the variant's name to go by. */
    public static boolean threaded(Kernel kernel) {
        return kernel.variant().endsWith("-mt") || kernel.variant().startsWith("blas");
    }

    /** Returns whether a kernel ran on the CPU and its work is known. */
    public static boolean covers(Kernel kernel) {
        return kernel.place() == Kernel.Place.CPU && kernel.bytes() > 0;
    }

    public double peak(Kernel kernel) {
        return (kernel.family().endsWith(".f64") ? f64 : f32).of(threaded(kernel));
    }

    /** Returns the bandwidth of the largest level that is no larger than the operands. */
    public double bandwidth(Kernel kernel) {
        BandwidthLevel found = levels.getFirst();
        for (BandwidthLevel level : levels) {
            found = level.bytes <= kernel.bytes() ? level : found;
        }
        return found.bandwidth.of(threaded(kernel));
    }
}
