package dev.himada.spi.device;

import dev.himada.api.BatchOutcome;
import java.util.EnumMap;
import java.util.Map;

/** Collects the statistics of one run of a batch, from any threads. */
public final class Tally {
    private final Map<BatchOutcome.Stage, Totals> stages = new EnumMap<>(BatchOutcome.Stage.class);
    private int mostInFlight;

    public synchronized void add(BatchOutcome.Stage stage, long bytes, long hostNanos, long deviceNanos) {
        stages.merge(
                stage, new Totals(1, bytes, hostNanos, deviceNanos, Math.max(hostNanos, deviceNanos)), Totals::merge);
    }

    /** Adds the host's part of a step that is counted apart. */
    public synchronized void prolong(BatchOutcome.Stage stage, long hostNanos) {
        stages.merge(stage, new Totals(0, 0, hostNanos, 0, hostNanos), Totals::merge);
    }

    /** Notes how many products are under way now. */
    public synchronized void inFlight(int products) {
        mostInFlight = Math.max(mostInFlight, products);
    }

    public synchronized int mostInFlight() {
        return mostInFlight;
    }

    public synchronized Map<BatchOutcome.Stage, Totals> stages() {
        return Map.copyOf(stages);
    }
}
