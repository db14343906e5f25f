package dev.himada.tools.workload;

import java.util.SplittableRandom;

/** Byte operands to time kernels on. */
public final class RandomBytes {
    /** What memchr looks for. It is the last byte of an array, and no other. */
    public static final byte SOUGHT = 127;

    private RandomBytes() {}

    /** Returns the same values for the same seed. */
    public static byte[] array(long length, int seed) {
        SplittableRandom random = new SplittableRandom(seed);
        byte[] values = new byte[Math.toIntExact(length)];
        for (int i = 0; i < values.length; i++) {
            values[i] = (byte) random.nextInt(Byte.MIN_VALUE, SOUGHT);
        }
        values[values.length - 1] = SOUGHT;
        return values;
    }
}
