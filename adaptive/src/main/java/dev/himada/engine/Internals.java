package dev.himada.engine;

/** The way in for Himada's own tools and tests. */
public final class Internals {
    private Internals() {}

    /** Returns the {@link EngineRuntime} of an engine, or the {@link EngineDependencies} of a builder. */
    public static <T> T of(Exposed<T> exposed) {
        return exposed.inside;
    }
}
