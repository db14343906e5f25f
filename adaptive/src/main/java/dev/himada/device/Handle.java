package dev.himada.device;

import dev.himada.api.Resident;
import dev.himada.spi.device.Residence;

/** What a resident buffer of either type is. */
abstract class Handle implements Resident {
    final ResidentCalls calls;
    final Residence.Buffer buffer;

    /** Guarded by the lock of {@link #calls}. */
    boolean closed;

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
        return buffer.cols();
    }

    @Override
    public final void close() {
        calls.release(this);
    }

    @Override
    public final String toString() {
        return buffer.element().label() + "[" + rows() + "x" + cols() + "] on " + calls.name();
    }
}
