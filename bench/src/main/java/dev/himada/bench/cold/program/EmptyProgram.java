package dev.himada.bench.cold.program;

/** The child JVM that does nothing, and so shows what a JVM itself costs. */
public final class EmptyProgram {
    private EmptyProgram() {}

    public static void main(String[] args) {}
}
