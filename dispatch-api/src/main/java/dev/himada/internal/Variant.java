package dev.himada.internal;

import dev.himada.api.Storage;
import java.util.ArrayList;
import java.util.List;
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
 * @param kernels makes the kernel for a storage kind, or gives null if there is none; may load classes and libraries, and be {@link Configurable}
 * @param <K> the family's contract
 */
public record Variant<K>(
        String name,
        Traits traits,
        Predicate<Shape> suits,
        Predicate<Shape> favoured,
        Function<Storage, @Nullable K> kernels) {
    /** Starts each parameter in a name that is not at its usual value, as in {@code native-avx2-mt/threads:4/kc:384}. */
    public static final char SEPARATOR = '/';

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

    public List<Parameter> parameters() {
        return kernels instanceof Configurable<K> configurable ? configurable.parameters() : List.of();
    }

    /** Returns this variant with one of its parameters at one of its values, or null if it has no such one. */
    public @Nullable Variant<K> at(String parameterName, String value) {
        List<Parameter> changed = new ArrayList<>();
        StringBuilder fullName = new StringBuilder(plainName(name));
        int threads = traits.threads();
        boolean found = false;
        for (Parameter known : parameters()) {
            boolean meant = known.name().equals(parameterName) && known.values().contains(value);
            Parameter parameter = meant ? known.at(value) : known;
            found |= meant;
            changed.add(parameter);
            threads = parameter.name().equals(Parameter.THREADS) ? parameter.number() : threads;
            if (!parameter.value().equals(parameter.usual())) {
                fullName.append(SEPARATOR).append(parameter.name()).append(':').append(parameter.value());
            }
        }
        return found && kernels instanceof Configurable<K> configurable
                ? new Variant<>(
                        fullName.toString(), traits.withThreads(threads), suits, favoured, configurable.with(changed))
                : null;
    }

    /** Returns the configuration that a name describes, if this variant has it. The name may give usual values, and any order. */
    public @Nullable Variant<K> named(String fullName) {
        String[] words = fullName.split("[/:]", -1);
        Variant<K> variant = words.length % 2 == 1 && words[0].equals(name) ? this : null;
        for (int i = 1; i + 1 < words.length && variant != null; i += 2) {
            variant = variant.at(words[i], words[i + 1]);
        }
        return variant;
    }

    /** Returns a variant's name without its parameters. */
    public static String plainName(String name) {
        int end = name.indexOf(SEPARATOR);
        return end < 0 ? name : name.substring(0, end);
    }
}
