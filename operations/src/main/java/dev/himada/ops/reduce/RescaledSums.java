package dev.himada.ops.reduce;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.util.function.LongToDoubleFunction;

/**
 * The slow path for vectors whose squares leave the range of their type. It sums in doubles after scaling by a power of
 * two, in one fixed order, so deterministic mode uses it too.
 */
public final class RescaledSums {
    /** Terms are summed in runs this short, and the runs pairwise, to keep the error small at any length. */
    private static final int RUN = 32;

    /** Underflow costs each term half the least subnormal. This many terms then cost a normal sum 64 epsilons. */
    private static final int HARMLESS_UNDERFLOWS = 128;

    private static final MemorySegment ZEROS = MemorySegment.ofArray(new byte[4096]);

    /** A vector whose elements are multiplied by {@code scale} as they are read. */
    record Scaled(Element element, Memory memory, long offset, double scale) {
        double get(long index) {
            return element.get(memory, offset + index) * scale;
        }
    }

    private RescaledSums() {}

    /** Returns the least sum of n squares from which a cosine can be computed without scaling. */
    public static double leastSquares(Element element, long n) {
        return element.precision().minNormal() * Math.max(1, n / HARMLESS_UNDERFLOWS);
    }

    /** Returns whether every element is +0. Such vectors are common, and this spares them the slow path. */
    public static boolean allZero(Element element, Memory memory, long offset, long n) {
        long end = (offset + n) * element.bytes();
        for (long at = offset * element.bytes(); at < end; at += ZEROS.byteSize()) {
            long bytes = Math.min(end - at, ZEROS.byteSize());
            if (MemorySegment.mismatch(memory.segment, at, at + bytes, ZEROS, 0, bytes) >= 0) {
                return false;
            }
        }
        return true;
    }

    /** Returns the cosine of two vectors of any magnitude, rounded to the type of the first. */
    public static double cosine(Element aType, Memory a, long aOffset, Element bType, Memory b, long bOffset, long n) {
        if (allZero(aType, a, aOffset, n) || allZero(bType, b, bOffset, n)) {
            return Double.NaN;
        }
        Scaled x = nearOne(aType, a, aOffset, n);
        Scaled y = nearOne(bType, b, bOffset, n);
        return ComposedCosine.cosine(aType, dot(x, y, 0, n), Math.sqrt(dot(x, x, 0, n) * dot(y, y, 0, n)));
    }

    private static Scaled nearOne(Element element, Memory memory, long offset, long n) {
        double peak = 0;
        for (long i = 0; i < n; i++) {
            peak = Math.max(peak, Math.abs(element.get(memory, offset + i)));
        }
        return new Scaled(element, memory, offset, Math.scalb(1.0, -Math.getExponent(peak)));
    }

    static double dot(Scaled a, Scaled b, long from, long n) {
        return sum(i -> a.get(i) * b.get(i), from, n);
    }

    /** Returns the sum of n terms, from the one at {@code from}. */
    public static double sum(LongToDoubleFunction term, long from, long n) {
        if (n > RUN) {
            return sum(term, from, n / 2) + sum(term, from + n / 2, n - n / 2);
        }
        double sum = 0;
        for (long i = from; i < from + n; i++) {
            sum += term.applyAsDouble(i);
        }
        return sum;
    }
}
