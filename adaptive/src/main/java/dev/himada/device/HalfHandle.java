package dev.himada.device;

import dev.himada.api.Encoding;
import dev.himada.api.ResidentHalves;
import dev.himada.ops.device.Residence;
import java.util.Objects;

/** A resident buffer of F16 or BF16. */
final class HalfHandle extends Handle implements ResidentHalves {

    HalfHandle(ResidentCalls calls, Residence.Buffer bytes, Encoding encoding) {
        super(calls, bytes.asHalves(encoding));
    }

    @Override
    public Encoding encoding() {
        return Objects.requireNonNull(buffer.halves());
    }
}
