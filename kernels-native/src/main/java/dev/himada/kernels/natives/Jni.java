package dev.himada.kernels.natives;

import org.jspecify.annotations.Nullable;

/**
 * The calls into C that need no linking. Each takes a kernel's address and then the kernel's own arguments, where an
 * {@code Object} is an array. They cost about 100 ns more than a downcall, so {@link Linkage} uses them only at first.
 */
final class Jni {
    private static volatile boolean linked;
    private static volatile boolean pins;

    private Jni() {}

    /** Finds out, once the library is loaded, whether these calls are safe in this JVM. */
    static void probe() {
        byte[] array = new byte[1];
        try {
            if (isHotSpot()) {
                pins = pinsInPlace(array, array) && pinsSafely(Runtime.version());
                linked = true;
            }
        } catch (UnsatisfiedLinkError e) {
            // A shaded jar has moved this class, whose name is in the names of the C functions. Downcalls still work.
        }
    }

    /** Another JVM may pin a small array and yet copy a large one, and threads would then overwrite each other's results. */
    private static boolean isHotSpot() {
        String name = System.getProperty("java.vm.name", "");
        return name.startsWith("OpenJDK") || name.startsWith("Java HotSpot");
    }

    /**
     * On 21, a pin can starve other threads of memory. From 22 until 25.0.3, G1 could move an array that native code had pinned
     * (JDK-8377811). 26.0.0 is older than that.
     */
    static boolean pinsSafely(Runtime.Version jdk) {
        return jdk.feature() > 26
                || (jdk.feature() == 26 && jdk.update() >= 1)
                || (jdk.feature() == 25 && jdk.update() >= 3);
    }

    /** Returns whether this is HotSpot, and it has found the library's JNI functions. */
    static boolean linked() {
        return linked;
    }

    /** Returns whether the calls that take arrays may be used. */
    static boolean pins() {
        return pins;
    }

    private static native boolean pinsInPlace(Object array, Object same);

    static native int ask(long function, int argument);

    static native double pair(long kernel, Object a, long aOffset, Object b, long bOffset, long n);

    static native double fold(long kernel, Object a, long offset, long n);

    static native long find(long kernel, Object a, long offset, long n);

    static native void unary(
            long kernel, Object a, long aOffset, Object out, long outOffset, long n, double p, double q);

    static native void zip(
            long kernel, Object a, long aOffset, Object b, long bOffset, Object out, long outOffset, long n, double p);

    static native void softmax(
            long kernel,
            Object in,
            long inOffset,
            long inStride,
            Object out,
            long outOffset,
            long outStride,
            long rows,
            long cols);

    static native void norm(
            long kernel,
            Object in,
            long inOffset,
            long inStride,
            Object out,
            long outOffset,
            long outStride,
            long rows,
            long cols,
            Object gain,
            long gainOffset,
            Object shift,
            long shiftOffset,
            double epsilon,
            boolean centred,
            boolean hasGain,
            boolean hasShift);

    static native void gemv(
            long kernel,
            long rows,
            long cols,
            Object a,
            long aOffset,
            long aRow,
            Object x,
            long xOffset,
            Object y,
            long yOffset,
            double alpha,
            double beta);

    static native void pack(long kernel, long k, long n, Object b, long bOffset, long bRow, long bCol, long panels);

    static native void tiles(
            long kernel,
            long m,
            long k,
            long n,
            Object a,
            long aOffset,
            long aRow,
            long aCol,
            long panels,
            long panelOffset,
            long width,
            long panelStride,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            Object bias,
            long biasOffset,
            boolean hasBias,
            int function);

    static native void direct(
            long kernel,
            long m,
            long k,
            long n,
            Object a,
            long aOffset,
            long aRow,
            long aCol,
            Object b,
            long bOffset,
            long bRow,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            Object bias,
            long biasOffset,
            boolean hasBias,
            int function);

    static native void score(
            long kernel,
            Object queries,
            long queryOffset,
            long queryStride,
            long queryCount,
            Object rows,
            long rowsOffset,
            long rowStride,
            long cols,
            long count,
            int[] ids,
            double[] scores,
            int metric,
            boolean byteRows);

    static native int screen(
            long kernel,
            long panels,
            @Nullable Object matrix,
            long offset,
            long stride,
            long cols,
            long count,
            int @Nullable [] ids,
            double[] values,
            int metric,
            int queries,
            int flags);

    static native void dense(
            long kernel,
            Object a,
            Object b,
            Object c,
            long m,
            long k,
            long n,
            long aOffset,
            long bOffset,
            long cOffset);

    static native long block(
            long kernel,
            Object a,
            long aOffset,
            long aRow,
            Object b,
            long bOffset,
            Object out,
            long outOffset,
            long outRow,
            long rows,
            long cols,
            double pivot);

    static native void encoded(
            long kernel,
            long a,
            long aOffset,
            long pitch,
            long weights,
            long weightsOffset,
            long panelBytes,
            long block,
            long m,
            long k,
            long n,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            @Nullable Object bias,
            long biasOffset,
            int activation);
}
