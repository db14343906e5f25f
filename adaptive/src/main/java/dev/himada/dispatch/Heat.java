package dev.himada.dispatch;

/**
 * Which of the CPU and the GPU the thermal policy counts as hot.
 *
 * @param detail the pressure of the one that is, in words
 */
public record Heat(boolean cpu, boolean device, String detail) {
    static final Heat NONE = new Heat(false, false, "");

    public boolean any() {
        return cpu || device;
    }

    /** Returns how much a variant adds to this heat. A hot GPU's own variants rank above all others. */
    int rank(Candidate<?> candidate) {
        if (device && candidate.onDevice()) {
            return Integer.MAX_VALUE;
        }
        return cpu ? candidate.traits().heatRank() : 0;
    }
}
