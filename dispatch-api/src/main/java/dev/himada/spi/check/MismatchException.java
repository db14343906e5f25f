package dev.himada.spi.check;

/** Says how a kernel's result was wrong. */
public final class MismatchException extends Exception {
    private static final long serialVersionUID = 1;

    public MismatchException(String message) {
        super(message);
    }

    public MismatchException(String message, Throwable cause) {
        super(message, cause);
    }
}
