package dev.himada.device;

import dev.himada.api.Encoding;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.device.Residence;

/** A resident buffer of F16 or BF16. */
final class HalfHandle extends Handle implements ResidentHalves {

    private final Encoding encoding;

    HalfHandle(ResidentCalls calls, Residence.Buffer bytes, Encoding encoding) {
        super(calls, bytes);
        this.encoding = encoding;
    }

    @Override
    public Encoding encoding() {
        return encoding;
    }

    @Override
    public int cols() {
        return buffer.cols() / 2;
    }

    @Override
    String type() {
        return RowFormat.of(encoding).label();
    }
}
