package dev.himada.tune;

import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.internal.Shape;
import dev.himada.race.Effort;
import dev.himada.race.ScratchRace;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Everything that the tuning loop learns from the machine. A simulation puts a model in its place. */
interface Measurer {
    /**
     * The use of the processors over some time.
     *
     * @param loaded whether other work kept threaded calls from them
     * @param idle whether nearly all of them were idle
     */
    record Load(boolean loaded, boolean idle) {}

    /** Checks and warms variants without racing them. */
    <K> void prepare(Bucket<K> bucket, List<Candidate<K>> candidates, Runnable checkpoint);

    /**
     * Races variants on scratch data.
     *
     * @param tries how often to run it while other work disturbs it
     */
    <K> ScratchRace.Result race(
            Bucket<K> bucket,
            Shape shape,
            List<Candidate<K>> candidates,
            Effort effort,
            int tries,
            Runnable checkpoint);

    /** Makes a variant's checks. One that a caller could not make counts as work on scratch data. */
    void check(Candidate<?> candidate, Runnable checkpoint);

    /** Returns how many cores' worth of time the process may use. */
    double cores();

    /** Returns the time since the engine started. */
    long ageNanos();

    /** Returns the processor time that background work has taken so far, with the workers' and the JIT's part in it. */
    long spentNanos();

    /** Returns the time that checks, warm-ups and races on scratch data have taken so far. */
    long scratchNanos();

    /** Returns the load since it was last returned or skipped, or null if that was too short a time ago to tell. */
    @Nullable
    Load load();

    /** Leaves the time until now out of the next load. */
    void skipLoad();
}
