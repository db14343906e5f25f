package dev.himada.analysis.trace;

import org.jspecify.annotations.Nullable;

/**
 * One kernel call, or one launch that belongs to no call.
 *
 * @param nanos its own time, which leaves out that of the calls made within it
 * @param weight the calls that it stands for
 * @param track its thread or stream
 * @param site where the program made it, if that was recorded
 */
public record TracedCall(
        long start,
        long end,
        long nanos,
        int weight,
        Kernel kernel,
        Track track,
        EnclosingSpan within,
        @Nullable String site)
        implements Timed {
    /** Returns the time of all the calls that it stands for. */
    public double cost() {
        return (double) nanos * weight;
    }

    public boolean onHost() {
        return kernel.place() != Kernel.Place.STREAM;
    }

    TracedCall less(long nested) {
        return new TracedCall(start, end, Math.max(0, nanos - nested), weight, kernel, track, within, site);
    }
}
