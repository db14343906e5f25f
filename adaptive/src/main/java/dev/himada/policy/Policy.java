package dev.himada.policy;

import java.util.Collections;
import java.util.Comparator;
import java.util.List;

/** Chooses among measured variants. Every method is a pure function. */
public final class Policy {
    private Policy() {}

    /** Returns the fastest of at least one option. */
    public static Option fastest(List<Option> options) {
        return Collections.min(
                options, Comparator.comparingDouble(Option::nanos).thenComparingInt(Option::heatRank));
    }
}
