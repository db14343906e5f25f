package dev.himada.api;

/** A {@link Device} has run out of memory or failed, or cannot run an operation correctly. */
public class DeviceException extends RuntimeException {
    private static final long serialVersionUID = 1;

    private final boolean outOfMemory;

    /** Makes one whose message names the device and the cause. */
    protected DeviceException(String message, boolean outOfMemory) {
        super(message);
        this.outOfMemory = outOfMemory;
    }

    /** Returns whether memory was all that lacked, so that the device is still sound and closing buffers may help. */
    public final boolean outOfMemory() {
        return outOfMemory;
    }
}
