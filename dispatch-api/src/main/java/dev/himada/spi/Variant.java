package dev.himada.spi;

import dev.himada.api.Storage;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One implementation of a family.
 *
 * @param name starts with the back end, as in {@code native-avx2}
 * @param traits what the engine can know without measuring
 * @param kernels makes the kernel for a storage kind, or gives null if there is none; may load classes and libraries
 * @param <K> the family's contract
 */
public record Variant<K>(String name, Traits traits, Function<Storage, @Nullable K> kernels) {
    /** Returns the name of the back end. */
    public String backend() {
        int dash = name.indexOf('-');
        return dash < 0 ? name : name.substring(0, dash);
    }
}
