package dev.himada.device;

import dev.himada.api.Resident;
import dev.himada.ops.device.Residence;
import java.util.Locale;
import java.util.Objects;

/** What a resident buffer of either type is. */
abstract class Handle implements Resident {
    final ResidentCalls calls;
    final Residence.Buffer buffer;

    private boolean closed;
    private int uses;

    Handle(ResidentCalls calls, Residence.Buffer buffer) {
        this.calls = calls;
        this.buffer = buffer;
    }

    @Override
    public final int rows() {
        return buffer.rows();
    }

    @Override
    public final int cols() {
        return buffer.width();
    }

    @Override
    public final void close() {
        if (markClosed()) {
            calls.release(buffer);
        }
    }

    /** Returns whether the memory is now to be released. While it is in use, that is left to its last user. */
    private synchronized boolean markClosed() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen && uses == 0;
    }

    /** Keeps the memory until {@link #endUse}, or returns false if the buffer is closed. */
    final synchronized boolean beginUse() {
        uses += closed ? 0 : 1;
        return !closed;
    }

    /** Returns whether the memory is now to be released. */
    final synchronized boolean endUse() {
        return --uses == 0 && closed;
    }

    @Override
    public final String toString() {
        String type = Objects.requireNonNullElse(buffer.halves(), buffer.element())
                .name()
                .toLowerCase(Locale.ROOT);
        return type + "[" + rows() + "x" + cols() + "] on " + calls.name();
    }
}
