package dev.himada.analysis.trace;

/** A transfer or a kernel launch on a GPU. */
public interface GpuActivity extends Timed {
    String family();

    Track track();

    EnclosingSpan within();

    /** A copy to or from the device. */
    record Transfer(
            long start, long end, String family, Track track, EnclosingSpan within, boolean toDevice, long bytes)
            implements GpuActivity {}

    /** A run of one kernel. */
    record Launch(
            long start,
            long end,
            String family,
            Track track,
            EnclosingSpan within,
            boolean inCall,
            LaunchConfig config,
            Unit unit)
            implements GpuActivity {}

    /** The size of a launch: its groups, and each group's threads, registers for a thread and shared memory. */
    record LaunchConfig(String kernel, long groups, int threads, int registers, int localBytes) {}

    /** How many compute units there are, and what each holds at once. 0 stands for unknown. */
    record Unit(int count, int threads, int groups, int registers, int localBytes) {}
}
