package dev.himada.policy;

import dev.himada.internal.Traits;

/**
 * Which of the CPU and the GPU the thermal policy counts as hot.
 *
 * @param detail the pressure of the one that is, in words
 */
public record HotProcessors(boolean cpu, boolean device, String detail) {
    public static final HotProcessors NONE = new HotProcessors(false, false, "");

    public boolean any() {
        return cpu || device;
    }

    /** Returns how much heat a variant adds to the hot processors. On a hot GPU, its own variants rank above all others. */
    public int rank(Traits traits) {
        if (device && traits.code() == Traits.Code.DEVICE) {
            return Integer.MAX_VALUE;
        }
        return cpu ? traits.heatRank() : 0;
    }
}
