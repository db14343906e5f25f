package dev.himada.analysis.trace;

import java.io.IOException;

/** A file cannot be read as a trace. The message is the cause, without the file's name. */
public final class BadTraceException extends IOException {
    private static final long serialVersionUID = 1;

    BadTraceException(String cause) {
        super(cause);
    }
}
