package dev.himada.kernels.natives;

/** Finds out whether {@link Calls} can use JNI, which needs no linking but costs about 100 ns more than a downcall. */
final class Jni {
    private static volatile boolean linked;
    private static volatile boolean pins;

    private Jni() {}

    /** Finds out, once the library is loaded, whether its JNI methods are safe in this JVM. */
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
}
