package dev.himada.analysis.trace;

/** What a GPU did. */
public interface Gpu extends Timed {
    String family();

    Lane lane();

    Within within();

    /** A copy to or from the device. */
    record Transfer(long start, long end, String family, Lane lane, Within within, boolean toDevice, long bytes)
            implements Gpu {}

    /** A run of one kernel. */
    record Launch(
            long start, long end, String family, Lane lane, Within within, boolean inCall, Demand demand, Unit unit)
            implements Gpu {}

    /** What a launch asked for: groups, and for each its threads, their registers and its shared memory. */
    record Demand(String kernel, long groups, int threads, int registers, int localBytes) {}

    /** How many compute units there are, and what each holds at once. 0 stands for unknown. */
    record Unit(int count, int threads, int groups, int registers, int localBytes) {}
}
