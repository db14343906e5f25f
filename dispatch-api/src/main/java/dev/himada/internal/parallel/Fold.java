package dev.himada.internal.parallel;

/** Work on a range of items that gives one result, which {@link Workers#fold} joins from the results of its pieces. */
@FunctionalInterface
public interface Fold {
    /** Returns the result of the items from {@code first} up to {@code end}. There is at least one. */
    long of(long first, long end);

    /** Returns the result of two neighbouring ranges from the result of each. */
    default long join(long left, long right) {
        return left + right;
    }

    /** Returns whether no later item can change a result, so that those items may be skipped. */
    default boolean isFinal(long result) {
        return false;
    }
}
