package dev.himada.engine;

import dev.himada.trace.Tracing;
import dev.himada.trace.TuningEvent;
import dev.himada.tune.Contender;
import dev.himada.tune.Effort;
import dev.himada.tune.Tuner;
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
