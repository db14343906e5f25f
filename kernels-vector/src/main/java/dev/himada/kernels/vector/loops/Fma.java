package dev.himada.kernels.vector.loops;

/** Holds a constant that the JIT folds. It is first read after the probe has passed. */
public final class Fma {
    /** Without the instruction, the JDK computes a fused multiply-add with {@code BigDecimal}. */
    public static final boolean USABLE = Boolean.parseBoolean(new VmFlags().apply("UseFMA"));

    private Fma() {}
}
