package dev.himada.kernels.vector;

import dev.himada.internal.UnavailableException;
import java.util.function.UnaryOperator;

/** Decides whether this VM turns the Vector API into vector instructions. */
final class Probe {
    private static final int C2_LEVEL = 4;
    private static final int LEAST_VECTOR_BYTES = 16;

    private Probe() {}

    /** Judges a VM by its flags and its {@code java.vm.info} property. */
    static void check(UnaryOperator<String> flags, String vmInfo) throws UnavailableException {
        try {
            int level = Integer.parseInt(flags.apply("TieredStopAtLevel"));
            requireC2(level >= C2_LEVEL, "-XX:TieredStopAtLevel=" + level);
            requireC2(Boolean.parseBoolean(flags.apply("UseCompiler")), "-Xint or -XX:-UseCompiler");
            requireC2(!flags.apply("CompilationMode").equals("quick-only"), "-XX:CompilationMode=quick-only");
            requireC2(!vmInfo.contains("emulated-client"), "-XX:+NeverActAsServerClassMachine");
            int bytes = Integer.parseInt(flags.apply("MaxVectorSize"));
            if (bytes < LEAST_VECTOR_BYTES) {
                throw new UnavailableException(
                        "the VM has no 128-bit vectors: MaxVectorSize is " + bytes,
                        "use a processor with vector instructions, and do not lower -XX:MaxVectorSize");
            }
        } catch (RuntimeException | LinkageError e) {
            throw new UnavailableException(
                    "the VM flags cannot be read: " + e, "use a HotSpot JVM with the C2 compiler", e);
        }
    }

    private static void requireC2(boolean present, String option) throws UnavailableException {
        if (!present) {
            throw new UnavailableException(
                    "the C2 compiler is off, and without it the Vector API is hundreds of times slower",
                    "start java without " + option);
        }
    }
}
