package dev.himada.kernels.natives;

import dev.himada.internal.Backend;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.jdk21.Jdk21;
import java.io.IOException;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The back end of Himada's own C kernels. It loads them when it is first opened, once for each class loader. */
public final class NativeBackend implements Backend {
    private static @Nullable ProbedLibrary library;

    /** A class that failed to initialise says why only once, so later engines are told of the first failure. */
    private static @Nullable Throwable failure;

    /** Called by the service loader. */
    public NativeBackend() {}

    @Override
    public String name() {
        return "native";
    }

    @Override
    public boolean primary() {
        return true;
    }

    @Override
    public Library open() throws UnavailableException {
        return library();
    }

    @SuppressWarnings("StaticAssignmentOfThrowable") // It is only ever the cause of a new exception.
    static synchronized ProbedLibrary library() throws UnavailableException {
        if (failure != null) {
            throw explain(failure);
        }
        if (library == null) {
            try {
                Binary binary = Binary.load();
                if (Jdk21.RUNNING && !Jni.linked()) {
                    throw new UnavailableException(
                            "on JDK 21 the kernels need HotSpot, and Himada's classes under their own names",
                            "use an OpenJDK build and do not relocate Himada's classes, or use a later JDK");
                }
                library = ProbedLibrary.probe(binary);
            } catch (IOException | UnavailableException | IllegalCallerException | LinkageError e) {
                failure = e;
                throw explain(e);
            }
        }
        return library;
    }

    private static UnavailableException explain(Throwable problem) {
        if (problem instanceof UnavailableException explained) {
            return explained;
        }
        for (Throwable cause = problem; cause != null; cause = cause.getCause()) {
            // If other code met the refusal first, at most its text is left.
            if (cause.toString().contains(IllegalCallerException.class.getName())) {
                Module module = NativeBackend.class.getModule();
                String modules = module.isNamed() ? module.getName() : "ALL-UNNAMED";
                return new UnavailableException(
                        "the JVM denies native access", "start Java with --enable-native-access=" + modules, problem);
            }
        }
        String detail = problem.toString().lines().limit(2).collect(Collectors.joining(" "));
        return new UnavailableException(
                "the kernel library cannot be unpacked and loaded: " + detail,
                "set -Djna.tmpdir to a directory that only this user can write to, and that is not mounted noexec",
                problem);
    }
}
