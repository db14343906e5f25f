package dev.himada.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.TreeSet;
import java.util.function.Predicate;

/**
 * One setting of a variant that the tuner may change, such as its number of threads. No value changes what a kernel promises.
 *
 * @param values in an order in which neighbours behave alike
 * @param usual the value that a variant's plain name stands for
 * @param matters says at which shapes the values may differ in speed
 */
public record Parameter(String name, List<String> values, String usual, String value, Predicate<Shape> matters) {
    public static final String THREADS = "threads";

    /** Returns a parameter whose values are some numbers and the usual one. */
    public static Parameter of(String name, Predicate<Shape> matters, int usual, int... others) {
        TreeSet<Integer> numbers = new TreeSet<>(List.of(usual));
        for (int other : others) {
            numbers.add(other);
        }
        List<String> values = new ArrayList<>();
        for (int number : numbers) {
            values.add(Integer.toString(number));
        }
        return new Parameter(name, values, Integer.toString(usual), Integer.toString(usual), matters);
    }

    /** Returns the parameter of a variant on up to so many threads. It counts 2, 3, 4, 6, 8, 12 and so on. */
    public static Parameter threads(int most) {
        int[] counts = new int[2 * Integer.SIZE];
        for (int i = 0; i < counts.length; i++) {
            counts[i] = (int) Math.min(most, (2L + i % 2) << (i / 2));
        }
        return of(THREADS, Variant.ALWAYS, most, counts);
    }

    public int number() {
        return Integer.parseInt(value);
    }

    public Parameter at(String other) {
        return new Parameter(name, values, usual, other, matters);
    }
}
