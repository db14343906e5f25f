package dev.himada.workloads.timing;

import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Products of one row with the weights of a language model's layers. */
final class Layers {
    static final int DEPTH = 4096;
    static final int WIDTH = 14_336;

    /** A model has many layers, so no product finds its weights in a cache. This many bytes of them take turns. */
    private static final long WEIGHT_BYTES = 200L << 20;

    private Layers() {}

    /** Makes enough layers whose weights are of a kind such as {@code int4}, and returns a call of the next one. */
    static DoubleSupplier inTurn(String kind, Supplier<DoubleSupplier> layer) {
        int bits = Integer.parseInt(kind.replaceAll("\\D", ""));
        List<DoubleSupplier> layers = Stream.generate(layer)
                .limit(Math.ceilDiv(WEIGHT_BYTES * Byte.SIZE, (long) DEPTH * WIDTH * bits))
                .toList();
        AtomicInteger next = new AtomicInteger();
        return () -> layers.get(next.getAndIncrement() % layers.size()).getAsDouble();
    }
}
