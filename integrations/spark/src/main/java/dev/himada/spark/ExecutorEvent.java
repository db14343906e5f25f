package dev.himada.spark;

import dev.himada.AdaptationEvent;

/** A change of variant on one executor. Immutable. Only Himada implements this interface, and may add to it. */
public interface ExecutorEvent extends AdaptationEvent {
    /** Returns Spark's id of the executor, which is {@code driver} in local mode. */
    String executorId();
}
