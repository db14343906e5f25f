package dev.himada.analysis.trace;

/** A thread, or a GPU's stream. Threads of one name have different ids, and streams have negative ones. */
public record Track(long id, String name) {
    static Track stream(int number) {
        return new Track(-1L - number, "stream " + number);
    }

    /** Returns a name that no other track has. */
    public String label() {
        return id < 0 ? name : name + "#" + id;
    }
}
