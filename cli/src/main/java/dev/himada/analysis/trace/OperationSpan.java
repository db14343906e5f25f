package dev.himada.analysis.trace;

/** One run of one of the user's operations. Its parent is 0 if it has none. */
public record OperationSpan(long start, long end, String name, long id, long parent, Track track) implements Timed {
    public OperationSpan under(long other) {
        return new OperationSpan(start, end, name, id, other, track);
    }
}
