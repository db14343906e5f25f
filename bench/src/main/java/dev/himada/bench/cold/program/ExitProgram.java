package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;

/** The child JVM that starts an engine, takes one short dot product, closes the engine and exits. */
public final class ExitProgram {
    private ExitProgram() {}

    public static void main(String[] args) {
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            float dot = engine.dot(new float[] {1, 2, 3}, new float[] {4, 5, 6});
            // The first string concatenation in a JVM takes milliseconds, which would be counted as the library's.
            System.out.print("checksum ");
            System.out.println(dot);
        }
    }
}
