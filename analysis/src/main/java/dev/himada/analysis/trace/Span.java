package dev.himada.analysis.trace;

/** One run of one of the user's operations. Its parent is 0 if it has none. */
public record Span(long start, long end, String name, long id, long parent, Lane lane) implements Timed {
    public Span under(long other) {
        return new Span(start, end, name, id, other, lane);
    }
}
