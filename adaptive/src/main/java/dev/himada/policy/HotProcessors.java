package dev.himada.policy;

import dev.himada.internal.Traits;

/**
 * Which of the CPU and the GPU the thermal policy counts as hot.
 *
 * @param cpuSteps by how many steps the CPU has backed off
 * @param detail the pressure of the one that is, in words
 */
public record HotProcessors(int cpuSteps, boolean device, String detail) {
    public static final HotProcessors NONE = new HotProcessors(0, false, "");

    /** The share of the heat rank that each step leaves. */
    private static final double STEP = 0.76;

    public boolean any() {
        return cpuSteps > 0 || device;
    }

    /** Returns how much heat a variant adds to the hot processors. On a hot GPU, its own variants rank above all others. */
    public int rank(Traits traits) {
        if (device && traits.code() == Traits.Code.DEVICE) {
            return Integer.MAX_VALUE;
        }
        return cpuSteps > 0 ? traits.heatRank() : 0;
    }

    /** Returns the rank that is cool enough for a bucket whose fastest variant has these traits. */
    public int allowedRank(Traits fastest) {
        return device && fastest.code() == Traits.Code.DEVICE ? 0 : (int) (rank(fastest) * Math.pow(STEP, cpuSteps));
    }
}
