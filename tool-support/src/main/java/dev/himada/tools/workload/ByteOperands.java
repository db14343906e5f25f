package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Bytes;
import dev.himada.api.Storage;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleSupplier;

/** The operands of the two families of bytes, which are the dot product and memchr. */
final class ByteOperands implements Operands {
    private final boolean dot;
    private final Storage storage;
    private final byte[] a;
    private final byte[] b;

    ByteOperands(Workload work, Storage storage) {
        this.storage = storage;
        dot = work.operation().equals("dot");
        a = RandomBytes.array(work.n(), 1);
        b = RandomBytes.array(work.n(), 2);
    }

    static Bytes view(byte[] values, boolean onHeap) {
        return onHeap ? Bytes.of(values) : Bytes.of(Operands.offHeap(MemorySegment.ofArray(values)));
    }

    @Override
    public void fill(Values values, AdaptiveEngine engine) {
        fill(a, values);
    }

    /** Turns random bytes into another kind of values, in place. The byte that memchr looks for stays the last. */
    static void fill(byte[] random, Values values) {
        for (int i = 0; i < random.length - 1; i++) {
            double value = 128 * values.at(i, random.length, random[i] / 128.0);
            random[i] = (byte) Math.clamp(Math.round(value), Byte.MIN_VALUE, RandomBytes.SOUGHT - 1);
        }
    }

    @Override
    public DoubleSupplier call(AdaptiveEngine engine) {
        if (storage == Storage.HEAP) {
            return dot ? () -> (double) engine.dot(a, b) : () -> engine.indexOf(a, RandomBytes.SOUGHT);
        }
        Bytes x = view(a, storage == Storage.MIXED);
        Bytes y = view(b, false);
        return dot ? () -> (double) engine.dot(x, y) : () -> (double) engine.indexOf(x, RandomBytes.SOUGHT);
    }

    @Override
    public DoubleSupplier plainLoop() {
        return dot ? () -> (double) dot(a, b) : () -> indexOf(a, RandomBytes.SOUGHT);
    }

    private static long dot(byte[] a, byte[] b) {
        long sum = 0;
        for (int i = 0; i < a.length; i++) {
            sum += (long) a[i] * b[i];
        }
        return sum;
    }

    private static int indexOf(byte[] data, byte value) {
        for (int i = 0; i < data.length; i++) {
            if (data[i] == value) {
                return i;
            }
        }
        return -1;
    }

    @Override
    public double[] output() {
        return new double[0];
    }
}
