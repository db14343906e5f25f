package dev.himada;

/** Whether a back end passed its probe. Immutable. Only Himada implements this interface, and may add to it. */
public interface BackendStatus {
    /** Returns its name, such as {@code native}. */
    String name();

    /** Returns whether its variants take part. */
    boolean available();

    /** Returns what was found, or the reason why it is not available. */
    String detail();

    /** Returns what would make it available, which is empty when it is. */
    String remedy();
}
