package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.invoke.MethodHandle;
import java.lang.reflect.UndeclaredThrowableException;

/**
 * One handle for each C signature, which takes the kernel's address first. Linking costs milliseconds, so each has a
 * holder that links it on first use.
 */
final class Downcalls {
    private Downcalls() {}

    /** Two vectors to a number. */
    static final class Pair {
        static final MethodHandle HANDLE =
                link(FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));

        private Pair() {}
    }

    /** One vector to a number. */
    static final class Fold {
        static final MethodHandle HANDLE = link(FunctionDescriptor.of(JAVA_DOUBLE, ADDRESS, JAVA_LONG, JAVA_LONG));

        private Fold() {}
    }

    /** One vector to a position. */
    static final class Find {
        static final MethodHandle HANDLE = link(FunctionDescriptor.of(JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG));

        private Find() {}
    }

    /** One vector and two parameters to a vector. */
    static final class Unary {
        static final MethodHandle HANDLE = link(
                FunctionDescriptor.ofVoid(ADDRESS, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_DOUBLE, JAVA_DOUBLE));

        private Unary() {}
    }

    /** Rows to rows. */
    static final class Rows {
        static final MethodHandle HANDLE = link(FunctionDescriptor.ofVoid(
                ADDRESS, JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

        private Rows() {}
    }

    /** A block of b to panels. */
    static final class Pack {
        static final MethodHandle HANDLE = link(
                FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, ADDRESS, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));

        private Pack() {}
    }

    /** The tiles of a product. */
    static final class Multiply {
        static final MethodHandle HANDLE = link(FunctionDescriptor.ofVoid(
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                ADDRESS,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                ADDRESS,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                ADDRESS,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_DOUBLE,
                JAVA_DOUBLE,
                ADDRESS,
                JAVA_LONG,
                JAVA_BOOLEAN,
                JAVA_BOOLEAN));

        private Multiply() {}
    }

    /** A critical call skips the thread state change, and may be given arrays without a copy. */
    @SuppressWarnings("restricted") // Calling native code is this module's purpose.
    private static MethodHandle link(FunctionDescriptor signature) {
        return Linker.nativeLinker().downcallHandle(signature, Linker.Option.critical(true));
    }

    /** Passes on what a handle threw, such as the exception for a closed arena. Write {@code throw rethrow(e)}. */
    static RuntimeException rethrow(Throwable thrown) {
        if (thrown instanceof Error error) {
            throw error;
        }
        return thrown instanceof RuntimeException unchecked ? unchecked : new UndeclaredThrowableException(thrown);
    }
}
