package dev.himada.engine;

import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.race.Tuner;
import java.util.List;

/** Runs the tuner for a route. A simulation puts a model of the machine in its place. */
interface Measurer {
    /** Verifies and warms variants without racing them. */
    <K> void prepare(Route<K> route, List<Contender<K>> field, Runnable checkpoint);

    <K> Tuner.Result race(Route<K> route, List<Contender<K>> field, Effort effort, Runnable checkpoint);

    /** Returns the clock that the cost of measuring is read from. */
    default long nanoTime() {
        return System.nanoTime();
    }

    /** Returns the measurer that runs real kernels. */
    static Measurer real(long scratchBytes) {
        return new Measurer() {
            @Override
            public <K> void prepare(Route<K> route, List<Contender<K>> field, Runnable checkpoint) {
                new Tuner<>(route.family, route.storage, route.shape, checkpoint).prepare(field);
            }

            @Override
            public <K> Tuner.Result race(Route<K> route, List<Contender<K>> field, Effort effort, Runnable checkpoint) {
                return new Tuner<>(route.family, route.storage, route.shape, checkpoint)
                        .tune(field, scratchBytes, effort);
            }
        };
    }
}
