package dev.himada.device;

import dev.himada.call.ResidentOperand;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a resident buffer of either type is. */
abstract class Handle implements ResidentOperand {
    final ResidentCalls calls;
    final Residence.Buffer buffer;

    /** The buffer whose memory this is: itself, unless it is a slice. */
    final Handle owner;

    private boolean closed;
    private int uses;

    Handle(ResidentCalls calls, Residence.Buffer buffer) {
        this(calls, buffer, null);
    }

    Handle(ResidentCalls calls, Residence.Buffer buffer, @Nullable Handle owner) {
        this.owner = owner == null ? this : owner;
        this.calls = calls;
        this.buffer = buffer;
    }

    @Override
    public final Residence.Buffer buffer() {
        return buffer;
    }

    @Override
    public final void run(FormulaFamily family, FormulaCall call) {
        calls.run(family, call);
    }

    final Residence.Buffer part(int row, int col, int rows, int cols) {
        Objects.checkFromIndexSize(row, rows, rows());
        Objects.checkFromIndexSize(col, cols, cols());
        return buffer.slice(row, col, rows, cols);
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
        if (markClosed() && equals(owner)) {
            calls.release(buffer);
        }
    }

    /** Returns whether the memory is now to be released. While it is in use, that is left to its last user. */
    private synchronized boolean markClosed() {
        boolean wasOpen = !closed;
        closed = true;
        return wasOpen && uses == 0;
    }

    /** Keeps the memory until its owner's {@link #endUse}, or returns false if the buffer is closed. */
    final synchronized boolean beginUse() {
        if (!equals(owner)) {
            return !closed && owner.beginUse();
        }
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
