package dev.himada.internal.parallel;

/** Work on a range of items that gives no result: the body of a parallel for loop. */
public interface Loop extends Fold {
    /** Does the items from {@code first} up to {@code end}. There is at least one. */
    void run(long first, long end);

    @Override
    default long of(long first, long end) {
        run(first, end);
        return 0;
    }
}
