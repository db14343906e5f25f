package dev.himada.kernels.natives;

import dev.himada.internal.SteadyState;
import dev.himada.internal.jdk21.Jdk21;

/**
 * Decides by which route a method of {@link Calls} reaches its kernels.
 *
 * <ul>
 *   <li><b>JNI</b> needs no linking. Linking and compiling a downcall takes a tenth of a second or more of processor time, so calls on
 *       arrays go through JNI until its overhead has added up to about that.
 *   <li>A {@linkplain Downcalls <b>downcall</b>} takes the later ones, and all calls on segments, whose scopes it checks.
 *   <li>A {@linkplain ThunkCalls <b>thunk</b>} takes the calls on mapped files, and all calls on JDK 21.
 * </ul>
 */
final class Linkage {
    /** Tests set this property to {@code jni}, {@code downcall} or {@code thunk}. Each call that can take that route then does. */
    private static final String PROPERTY = "dev.himada.native.route";

    private static final String FORCED = forcedRoute();
    private static final boolean ONLY_JNI = FORCED.equals("jni");

    /** A forced thunk runs under the guard, like one on a mapped file. */
    static final boolean ALWAYS_GUARDED = FORCED.equals("thunk");

    static final boolean ONLY_THUNKS = ALWAYS_GUARDED || Jdk21.RUNNING;

    private static final int JNI_CALLS = 1 << 19;

    /** Threads count this down without synchronisation. A lost count only delays the change. */
    private int callsLeft = Jni.pins() && FORCED.isEmpty() ? JNI_CALLS : 0;

    private static String forcedRoute() {
        String route = System.getProperty(PROPERTY, "");
        if (route.isEmpty()
                || route.equals("thunk")
                || (route.equals("downcall") && !Jdk21.RUNNING)
                || (route.equals("jni") && Jni.pins())) {
            return route;
        }
        throw new LinkageError(PROPERTY + " is '" + route + "', but this JVM has no such route");
    }

    /** Returns whether a call on arrays goes through JNI. */
    boolean useJni() {
        return ONLY_JNI || (callsLeft > 0 && count());
    }

    private boolean count() {
        callsLeft = SteadyState.wanted() ? 0 : callsLeft - 1;
        return callsLeft > 0;
    }
}
