package dev.himada.analysis.trace;

/** Something that took time. Times are nanoseconds since 1970. */
public interface Timed {
    long start();

    long end();

    default long wall() {
        return end() - start();
    }
}
