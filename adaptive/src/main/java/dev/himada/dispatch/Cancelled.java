package dev.himada.dispatch;

/** Thrown by a checkpoint to abandon the tuning in progress. */
public final class Cancelled extends RuntimeException {
    private static final long serialVersionUID = 1;

    public Cancelled() {
        super(null, null, false, false);
    }
}
