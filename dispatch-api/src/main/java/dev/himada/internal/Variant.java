package dev.himada.internal;

import dev.himada.api.Storage;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One implementation of a family.
 *
 * @param name starts with the back end, as in {@code native-avx2}
 * @param traits what the engine can know without measuring
 * @param suits says at which shapes it might win, and so is worth a race; it is right at every shape
 * @param favoured says at which shapes this form is expected to beat the plain kernel of the same instruction set
 * @param kernels makes the kernel for a storage kind, or gives null if there is none; may load classes and libraries
 * @param <K> the family's contract
 */
public record Variant<K>(
        String name,
        Traits traits,
        Predicate<Shape> suits,
        Predicate<Shape> favoured,
        Function<Storage, @Nullable K> kernels) {
    /** Suits every shape. */
    public static final Predicate<Shape> ALWAYS = shape -> true;

    /** Favours no shape. */
    public static final Predicate<Shape> NEVER = shape -> false;

    public Variant(String name, Traits traits, Predicate<Shape> suits, Function<Storage, @Nullable K> kernels) {
        this(name, traits, suits, NEVER, kernels);
    }

    public Variant(String name, Traits traits, Function<Storage, @Nullable K> kernels) {
        this(name, traits, ALWAYS, kernels);
    }

    /** Returns the same kernels with other traits. */
    public Variant<K> with(Traits other) {
        return new Variant<>(name, other, suits, favoured, kernels);
    }
}
