package dev.himada.kernels.natives;

import dev.himada.internal.SteadyState;

/**
 * Decides how the kernels of one signature are called. Linking and compiling a downcall takes a tenth of a second or
 * more of processor time, so calls on arrays go through {@link Jni} until its overhead has added up to about that.
 * Segments always take the downcall, which checks their scopes.
 */
final class Linkage {
    /** Tests set this property to keep every call on one of the two routes. */
    private static final int JNI_CALLS = Integer.getInteger("dev.himada.jni.calls", 1 << 19);

    /** Threads count this down without synchronisation. A lost count only delays the change. */
    private int callsLeft;

    /** Takes the type of the operands' base: an array, or {@link Memory}. */
    Linkage(Class<?> base) {
        callsLeft = base.isArray() && Jni.pins() ? JNI_CALLS : 0;
    }

    /** Returns whether this call goes through JNI. */
    boolean useJni() {
        return callsLeft > 0 && count();
    }

    private boolean count() {
        callsLeft = SteadyState.wanted() ? 0 : callsLeft - 1;
        return callsLeft > 0;
    }
}
