package dev.himada.internal.device;

import dev.himada.api.DeviceException;
import dev.himada.internal.check.MismatchException;
import java.util.Locale;

/** A device could not finish a call. Says how much of the output was written, so that the CPU can do just the rest. */
public final class DeviceFailure extends DeviceException {
    private static final long serialVersionUID = 1;

    /** The reasons. Only an error counts against the variant. */
    public enum Kind {
        OUT_OF_MEMORY,
        DEVICE_ERROR,
        CLOSED;

        public String label() {
            return name().toLowerCase(Locale.ROOT).replace('_', '-');
        }
    }

    private final Kind kind;
    private long progress;

    public DeviceFailure(Kind kind, String message) {
        super(kind == Kind.OUT_OF_MEMORY ? "out of device memory: " + message : message, kind == Kind.OUT_OF_MEMORY);
        this.kind = kind;
    }

    /** Returns whether a throwable says nothing against the kernel that threw it, in a call or in a check. */
    public static boolean blameless(Throwable problem) {
        Throwable thrown = problem instanceof MismatchException ? problem.getCause() : problem;
        return thrown instanceof DeviceFailure failure && failure.kind != Kind.DEVICE_ERROR;
    }

    public Kind kind() {
        return kind;
    }

    /** Returns the leading rows, or elements of a vector, that are final. The rest of the output is untouched. */
    public long progress() {
        return progress;
    }

    public DeviceFailure after(long written) {
        progress = written;
        return this;
    }
}
