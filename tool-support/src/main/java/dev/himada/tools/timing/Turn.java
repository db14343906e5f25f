package dev.himada.tools.timing;

/** A contender as {@link InterleavedTimer} sees it: a loop in this JVM, or a request to another process. */
@FunctionalInterface
public interface Turn {
    /** Runs for a while, and returns the nanoseconds that one call took. */
    double take();

    /** Wakes the contender's workers and fills the caches, just before a timed turn. */
    default void wake() {}

    /** Returns this contender without the waking, so that a turn's time includes it. */
    default Turn unwoken() {
        return () -> take();
    }
}
