package dev.himada.analysis.trace;

/** The innermost of the user's operations around an event. */
public record EnclosingSpan(long id, String name) {
    public static final EnclosingSpan NONE = new EnclosingSpan(0, "(no operation)");
}
