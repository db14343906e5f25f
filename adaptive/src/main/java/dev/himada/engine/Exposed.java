package dev.himada.engine;

/** Lets Himada's own tools reach behind a public class without that class having a public method for it. */
public abstract class Exposed<T> {
    final T inside;

    protected Exposed(T inside) {
        this.inside = inside;
    }
}
