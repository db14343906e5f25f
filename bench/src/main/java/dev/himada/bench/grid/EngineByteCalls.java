package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Bytes;
import dev.himada.api.Storage;
import dev.himada.tools.workload.RandomBytes;
import java.lang.foreign.MemorySegment;
import java.util.function.DoubleSupplier;

/** The families of bytes as calls of the engine's public API, on the same values as the plain loop. */
final class EngineByteCalls {
    private EngineByteCalls() {}

    static DoubleSupplier of(AdaptiveEngine engine, Cell cell) {
        boolean dot = cell.work().operation().equals("dot");
        byte[] a = filled(cell, RandomBytes.array(cell.work().n(), 1));
        byte[] b = RandomBytes.array(cell.work().n(), 2);
        if (cell.storage() == Storage.HEAP) {
            return dot ? () -> (double) engine.dot(a, b) : () -> engine.indexOf(a, RandomBytes.SOUGHT);
        }
        Bytes x = cell.storage() == Storage.MIXED ? Bytes.of(a) : offHeap(a);
        Bytes y = offHeap(b);
        return dot ? () -> (double) engine.dot(x, y) : () -> (double) engine.indexOf(x, RandomBytes.SOUGHT);
    }

    static Bytes offHeap(byte[] values) {
        return Bytes.of(Cell.offHeap(MemorySegment.ofArray(values)));
    }

    /** Turns random bytes into a cell's kind of values, in place. The byte that memchr looks for stays the last. */
    static byte[] filled(Cell cell, byte[] random) {
        for (int i = 0; i < random.length - 1; i++) {
            double value = 128 * cell.values().at(i, random.length, random[i] / 128.0);
            random[i] = (byte) Math.clamp(Math.round(value), Byte.MIN_VALUE, RandomBytes.SOUGHT - 1);
        }
        return random;
    }
}
