// Twins: f64
package dev.himada.device;

import dev.himada.api.Floats;
import dev.himada.api.ResidentFloats;
import dev.himada.ops.device.Residence;

/** A resident f32 buffer. */
final class FloatHandle extends Handle implements ResidentFloats {
    FloatHandle(ResidentCalls calls, Residence.Buffer buffer) {
        super(calls, buffer);
    }

    private FloatHandle(Handle whole, Residence.Buffer part) {
        super(whole.calls, part, whole.owner);
    }

    @Override
    public ResidentFloats slice(int row, int col, int rows, int cols) {
        return new FloatHandle(this, part(row, col, rows, cols));
    }

    @Override
    public void write(Floats from) {
        calls.write(from, this);
    }

    @Override
    public void download(Floats to) {
        calls.read(this, to);
    }
}
