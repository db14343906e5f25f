package dev.himada.cli.demo;

import dev.himada.CustomFamily;
import java.util.Arrays;
import java.util.function.Function;
import java.util.function.ToIntFunction;
import java.util.random.RandomGenerator;

/** A family such as a user might write: two ways to find the median of some 16-bit readings, with the obvious one first. */
final class Medians {
    private static final int LEVELS = 1 << 16;

    static final CustomFamily<ToIntFunction<int[]>> FAMILY = CustomFamily.<ToIntFunction<int[]>, Integer>of(
                    "median", Medians::sample, Integer::equals)
            .variant("sorting", Medians::bySorting)
            .variant("counting", Medians::byCounting);

    private Medians() {}

    static int[] readings(int size, RandomGenerator random) {
        return random.ints(size, 0, LEVELS).toArray();
    }

    private static Function<ToIntFunction<int[]>, Integer> sample(int size, RandomGenerator random) {
        int[] readings = readings(size, random);
        return kernel -> kernel.applyAsInt(readings);
    }

    static int bySorting(int[] readings) {
        int[] sorted = readings.clone();
        Arrays.sort(sorted);
        return sorted[sorted.length / 2];
    }

    private static int byCounting(int[] readings) {
        int[] counts = new int[LEVELS];
        for (int reading : readings) {
            counts[reading]++;
        }
        int level = 0;
        for (int passed = counts[0]; passed <= readings.length / 2; passed += counts[level]) {
            level++;
        }
        return level;
    }
}
