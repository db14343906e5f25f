package dev.himada.bench.cold;

/** Prints a child's results as {@code key value} lines. */
final class Output {
    private Output() {}

    static void print(String key, Object value) {
        System.out.println(key + " " + value);
    }
}
