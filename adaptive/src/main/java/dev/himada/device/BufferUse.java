package dev.himada.device;

import dev.himada.api.Resident;
import dev.himada.ops.device.Residence;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The buffers of one operation, whose memory stays until it is over, whoever closes them meanwhile. */
final class BufferUse {
    private record Copy(Residence.Buffer slice, Residence.Buffer dense, boolean written) {}

    private final ResidentCalls calls;
    private final Residence residence;
    private final List<Handle> owners = new ArrayList<>();
    private final List<Copy> copies = new ArrayList<>();

    BufferUse(ResidentCalls calls, Residence residence) {
        this.calls = calls;
        this.residence = residence;
    }

    /** Returns an operand as it lies. */
    Residence.Buffer strided(String name, Resident operand) {
        if (!(Objects.requireNonNull(operand, name) instanceof Handle handle) || handle.calls != calls) {
            throw new IllegalArgumentException(name + " belongs to the device of another engine");
        }
        if (!handle.beginUse()) {
            throw new IllegalStateException(name + " is closed");
        }
        owners.add(handle.owner);
        return handle.buffer;
    }

    /** Returns an operand, or a dense copy of it. */
    Residence.Buffer in(String name, Resident operand) {
        return dense(strided(name, operand), false);
    }

    /** Does the same for an operand that is written. A copy is written back by {@link #complete}. */
    Residence.Buffer out(String name, Resident operand) {
        return dense(strided(name, operand), true);
    }

    Residence.@Nullable Buffer optional(String name, @Nullable Resident operand) {
        return operand == null ? null : in(name, operand);
    }

    private Residence.Buffer dense(Residence.Buffer buffer, boolean written) {
        if (buffer.isDense()) {
            return buffer;
        }
        Residence.Buffer dense = residence.allocate(buffer.element(), buffer.rows(), buffer.cols());
        copies.add(new Copy(buffer, dense, written));
        residence.copy(buffer, dense);
        return dense;
    }

    void complete() {
        copies.stream().filter(Copy::written).forEach(copy -> residence.copy(copy.dense, copy.slice));
    }

    void end() {
        copies.forEach(copy -> residence.release(copy.dense));
        for (Handle owner : owners) {
            if (owner.endUse()) {
                residence.release(owner.buffer);
            }
        }
    }
}
