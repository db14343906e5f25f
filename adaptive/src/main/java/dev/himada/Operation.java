package dev.himada;

/**
 * A named stretch of a program's work on one thread, from {@link AdaptiveEngine#span} until it is closed. A trace
 * credits the calls in between to it. Only Himada implements this interface, and may add to it.
 */
public interface Operation extends AutoCloseable {
    /** Ends the operation. Closing again does nothing. */
    @Override
    void close();
}
