package dev.himada.analysis.trace;

/** A thread, or a GPU's stream. Threads of one name have different ids, and streams have negative ones. */
public record Lane(long id, String name) {
    static Lane stream(int number) {
        return new Lane(-1L - number, "stream " + number);
    }

    /** Returns a name that no other lane has. */
    public String label() {
        return id < 0 ? name : name + "#" + id;
    }
}
