package dev.himada.examples;

import dev.himada.AdaptiveEngine;
import dev.himada.CustomFamily;
import dev.himada.api.Storage;
import java.util.BitSet;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.random.RandomGenerator;
import java.util.stream.LongStream;

/** Has the engine verify and race two ways to count the bits that are set in an array. */
final class OwnKernels {
    private static final CustomFamily<ToLongFunction<long[]>> POPCOUNT = CustomFamily.<ToLongFunction<long[]>, Long>of(
                    "popcount", OwnKernels::sample, Long::equals)
            .variant("stream", words -> LongStream.of(words).map(Long::bitCount).sum())
            .variant("bitset", words -> BitSet.valueOf(words).cardinality());

    private OwnKernels() {}

    private static Function<ToLongFunction<long[]>, Long> sample(int size, RandomGenerator random) {
        long[] words = random.longs(size).toArray();
        return kernel -> kernel.applyAsLong(words);
    }

    public static void main(String[] args) {
        long[] words = LongStream.range(0, 1024).toArray();
        try (AdaptiveEngine engine = AdaptiveEngine.builder().family(POPCOUNT).start()) {
            engine.tune("popcount", Storage.HEAP, words.length);
            long bits = engine.call(POPCOUNT, words.length, kernel -> kernel.applyAsLong(words));
            System.out.println(bits + " bits, counted by " + engine.selectedName("popcount", words.length));
        }
    }
}
