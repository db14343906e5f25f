package dev.himada.kernels.vector;

/** Holds a constant that the JIT folds. It is first read after the probe has passed. */
final class Fma {
    /** Without the instruction, the JDK computes a fused multiply-add with {@code BigDecimal}. */
    static final boolean USABLE = Boolean.parseBoolean(new VmFlags().apply("UseFMA"));

    private Fma() {}
}
