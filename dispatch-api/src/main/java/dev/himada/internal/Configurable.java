package dev.himada.internal;

import dev.himada.api.Storage;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The kernels of a {@link Variant} that has parameters. */
public interface Configurable<K> extends Function<Storage, @Nullable K> {
    List<Parameter> parameters();

    /** Returns the kernels for the same parameters at other values. */
    Configurable<K> with(List<Parameter> parameters);
}
