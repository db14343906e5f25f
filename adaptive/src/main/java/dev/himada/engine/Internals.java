package dev.himada.engine;

/** The way in for Himada's own tools and tests. */
public final class Internals {
    private Internals() {}

    /** Returns the {@link Core} of an engine, or the {@link Parts} of a builder. */
    public static <T> T of(Exposed<T> exposed) {
        return exposed.inside;
    }
}
