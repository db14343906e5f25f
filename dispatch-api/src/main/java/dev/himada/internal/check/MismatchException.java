package dev.himada.internal.check;

import org.jspecify.annotations.Nullable;

/** Says how a kernel's result was wrong. */
public final class MismatchException extends Exception {
    private static final long serialVersionUID = 1;

    public MismatchException(String message) {
        super(message);
    }

    public MismatchException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }

    /** Returns this mismatch with more said before and after its message. */
    public MismatchException between(String before, String after) {
        return new MismatchException(before + getMessage() + after, getCause());
    }
}
