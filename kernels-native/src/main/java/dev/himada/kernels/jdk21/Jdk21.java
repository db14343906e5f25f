package dev.himada.kernels.jdk21;

import java.lang.foreign.Linker;

/** Tells JDK 21 from the later ones. */
public final class Jdk21 {
    public static final boolean RUNNING = Runtime.version().feature() == 21;

    private Jdk21() {}

    /** Returns {@code Linker.Option.critical}, which JDK 21 lacks. */
    public static Linker.Option criticalOption(boolean allowHeapAccess) {
        try {
            return (Linker.Option)
                    Linker.Option.class.getMethod("critical", boolean.class).invoke(null, allowHeapAccess);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("a critical downcall needs JDK 22 or later", e);
        }
    }
}
