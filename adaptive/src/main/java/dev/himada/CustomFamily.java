package dev.himada;

import dev.himada.custom.CustomCode;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.random.RandomGenerator;

/**
 * A family of your own: several implementations of one interface, which an engine verifies, tunes, cools, saves and logs
 * as it does the built-in ones. Run it with {@link AdaptiveEngine#call}. It is immutable; keep one in a constant.
 *
 * <p>Each call has a size, which should be roughly proportional to its work. Sizes within a factor of two share a choice.
 *
 * @param <K> the interface
 */
public final class CustomFamily<K> {
    /**
     * Makes sample inputs.
     *
     * @param <K> the family's interface
     * @param <R> what a call gives
     */
    @FunctionalInterface
    public interface Sampler<K, R> {
        /**
         * Makes new inputs of a size from 1 up, using no randomness but {@code random}. Returns a function that calls a
         * variant on them and gives its result or its output. The tuner calls that function many times.
         */
        Function<K, R> sample(int size, RandomGenerator random);
    }

    final CustomCode<K, ?> code;

    private CustomFamily(CustomCode<K, ?> code) {
        this.code = code;
    }

    /**
     * Starts a family, with no variant yet.
     *
     * @param name lower-case letters, digits, dots and hyphens
     * @param check is given the first variant's result and then another's, on equal inputs, and says if they agree
     */
    public static <K, R> CustomFamily<K> of(
            String name, Sampler<K, R> sampler, BiPredicate<? super R, ? super R> check) {
        return new CustomFamily<>(new CustomCode<>(name, sampler, check));
    }

    /**
     * Returns this family with one more variant, of plain single-threaded code. The first variant is the reference: it
     * runs until the others are verified, and alone in deterministic mode.
     */
    public CustomFamily<K> variant(String name, K kernel) {
        return variant(name, 1, 0, kernel);
    }

    /**
     * Returns this family with one more variant. More threads and wider vectors make it rank as hotter.
     *
     * @param name up to 64 lower-case letters, digits, dots and hyphens
     * @param threads the threads that a call keeps busy, from 1 to 4096
     * @param vectorBits the width of its vectors, up to 2048, or 0 if it has none
     * @param kernel the implementation
     */
    public CustomFamily<K> variant(String name, int threads, int vectorBits, K kernel) {
        return new CustomFamily<>(code.with(name, threads, vectorBits, kernel));
    }
}
