package dev.himada.kernels.natives;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.Widening;

/** The call into the C conversion of bytes. */
record NativeWidening(long kernel) implements Widening {
    @Override
    public void widen(Memory bytes, long offset, Memory out, int n) {
        Calls.Widen.call(kernel, bytes, offset, out, n);
    }
}
