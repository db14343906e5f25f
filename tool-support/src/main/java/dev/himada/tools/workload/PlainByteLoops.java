package dev.himada.tools.workload;

import java.util.function.DoubleSupplier;

/** The families of bytes as straightforward loops. */
final class PlainByteLoops {
    private PlainByteLoops() {}

    static DoubleSupplier of(Workload work) {
        byte[] a = RandomBytes.array(work.n(), 1);
        byte[] b = RandomBytes.array(work.n(), 2);
        return work.operation().equals("dot") ? () -> (double) dot(a, b) : () -> indexOf(a, RandomBytes.SOUGHT);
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
}
