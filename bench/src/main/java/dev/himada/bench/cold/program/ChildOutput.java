package dev.himada.bench.cold.program;

/** Prints a child's results as {@code key value} lines. */
final class ChildOutput {
    private ChildOutput() {}

    static void print(String key, Object value) {
        System.out.println(key + " " + value);
    }
}
