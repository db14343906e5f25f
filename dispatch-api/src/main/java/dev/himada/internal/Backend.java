package dev.himada.internal;

import dev.himada.internal.parallel.Workers;
import java.util.List;
import java.util.Map;

/** A source of variants, found by {@link java.util.ServiceLoader}. Its constructor must load nothing heavy. */
public interface Backend {
    /** Returns the name that starts the names of its variants. */
    String name();

    /** Returns whether this is the back end that runs every family on every machine. It is always opened, and first. */
    default boolean baseline() {
        return false;
    }

    /**
     * Returns whether buckets start on this back end's variants. It is then opened as soon as calls need speed, by a
     * caller if need be, and must be quick to open. The others wait for a race, a pin or a saved winner.
     */
    default boolean primary() {
        return false;
    }

    /** Returns whether this is opened only for calls that it {@linkplain #mightWin might win}, or when it is named. */
    default boolean onDemand() {
        return false;
    }

    /** Returns whether a call could gain from this back end. It is asked before the back end is opened. */
    default boolean mightWin(Family<?> family, Shape shape) {
        return true;
    }

    /** Takes the settings that are for back ends, such as {@code blas} for {@code himada.blas}, before it is opened. */
    default void configure(Map<String, String> options) {}

    /**
     * Probes the machine and loads what the kernels need. Each engine calls this at most once.
     *
     * @throws UnavailableException if the back end cannot run here
     */
    Library open() throws UnavailableException;

    /** A back end that has passed its probe. */
    interface Library {
        /** Returns one line on what was found, such as the instruction sets. */
        String description();

        /** Returns a text that changes whenever saved timings of these variants stop being valid. */
        String version();

        /** Returns this back end's variants of a family, which may be none. Making them loads no kernel. */
        <K> List<Variant<K>> variants(Family<K> family, Workers workers);

        /** Ends any threads that it started for this engine. Its kernels go on working. */
        default void close() {}
    }
}
