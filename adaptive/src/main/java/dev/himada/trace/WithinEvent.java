package dev.himada.trace;

import jdk.jfr.Label;
import org.jspecify.annotations.Nullable;

/** An event that may fall within one of the user's operations. */
public abstract class WithinEvent extends HimadaEvent {
    @Label("Operation")
    public @Nullable String operation;

    @Label("Operation Id")
    public long operationId;

    void credit(Origin origin) {
        operation = origin.operation();
        operationId = origin.operationId();
    }
}
