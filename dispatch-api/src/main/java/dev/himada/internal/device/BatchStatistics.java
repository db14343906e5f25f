package dev.himada.internal.device;

import dev.himada.api.BatchOutcome;
import java.util.EnumMap;
import java.util.Map;

/** Collects the statistics of one run of a batch, from any threads. */
public final class BatchStatistics {
    private final Map<BatchOutcome.Stage, StageTotals> stages = new EnumMap<>(BatchOutcome.Stage.class);
    private int mostInFlight;

    public synchronized void add(BatchOutcome.Stage stage, long bytes, long hostNanos, long deviceNanos) {
        stages.merge(
                stage,
                new StageTotals(1, bytes, hostNanos, deviceNanos, Math.max(hostNanos, deviceNanos)),
                StageTotals::merge);
    }

    /** Adds time that the host spent on a stage, without counting another step of it. */
    public synchronized void prolong(BatchOutcome.Stage stage, long hostNanos) {
        stages.merge(stage, new StageTotals(0, 0, hostNanos, 0, hostNanos), StageTotals::merge);
    }

    /** Notes how many products are under way now. */
    public synchronized void inFlight(int products) {
        mostInFlight = Math.max(mostInFlight, products);
    }

    public synchronized int mostInFlight() {
        return mostInFlight;
    }

    public synchronized Map<BatchOutcome.Stage, StageTotals> stages() {
        return Map.copyOf(stages);
    }
}
