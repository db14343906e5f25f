package dev.himada.engine;

import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.race.Tuner;
import dev.himada.trace.Tracing;
import dev.himada.trace.TuningEvent;
import java.util.List;

/** Counts the time of a measurer's work, and puts its races into the trace. */
record AccountedMeasurer(Measurer inner, Ledger ledger) implements Measurer {
    @Override
    public <K> void prepare(Route<K> route, List<Contender<K>> field, Runnable checkpoint) {
        long start = System.nanoTime();
        try {
            inner.prepare(route, field, checkpoint);
        } finally {
            ledger.tuned(System.nanoTime() - start, false);
        }
    }

    @Override
    public <K> Tuner.Result race(Route<K> route, List<Contender<K>> field, Effort effort, Runnable checkpoint) {
        long start = System.nanoTime();
        try {
            return Tracing.recording()
                    ? TuningEvent.around(
                            route.family,
                            route.label(),
                            route.shape,
                            () -> inner.race(route, field, effort, checkpoint))
                    : inner.race(route, field, effort, checkpoint);
        } finally {
            ledger.tuned(System.nanoTime() - start, true);
        }
    }
}
