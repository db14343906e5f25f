package dev.himada.analysis.trace;

/** The innermost of the user's operations around an event. */
public record Within(long id, String name) {
    public static final Within NONE = new Within(0, "(no operation)");
}
