package dev.himada.internal;

import org.jspecify.annotations.Nullable;

/** Says why a back end cannot run here, and what would let it. */
public final class UnavailableException extends Exception {
    private static final long serialVersionUID = 1;

    private final String remedy;

    public UnavailableException(String reason, String remedy) {
        this(reason, remedy, null);
    }

    public UnavailableException(String reason, String remedy, @Nullable Throwable cause) {
        super(reason, cause);
        this.remedy = remedy;
    }

    public String remedy() {
        return remedy;
    }
}
