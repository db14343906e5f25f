package dev.himada.internal.jdk21;

import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandleProxies;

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

    /** Returns a proxy that keeps no class loader alive. JDK 21 would define its class in the thread's context loader. */
    public static <T> T proxy(Class<T> type, MethodHandle target) {
        if (!RUNNING) {
            return MethodHandleProxies.asInterfaceInstance(type, target);
        }
        Thread thread = Thread.currentThread();
        ClassLoader context = thread.getContextClassLoader();
        thread.setContextClassLoader(null);
        try {
            return MethodHandleProxies.asInterfaceInstance(type, target);
        } finally {
            thread.setContextClassLoader(context);
        }
    }
}
