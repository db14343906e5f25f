package dev.himada;

import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;

/** Why one bucket of one family runs the variant that it does. Immutable. Only Himada implements this, and may add to it. */
public interface Explanation {
    /** Returns the family, such as {@code dot.f32}. */
    String family();

    /** Returns the class of sizes, shapes and storage that shares this choice, such as {@code heap:2^10}. */
    String bucket();

    /** Returns the shape that the times are for, such as {@code 768} or {@code 597x64x50}. */
    String shape();

    /** Returns the name of the variant that calls run now. */
    String selected();

    /** Returns the reason for that choice, as a sentence for people. */
    String reason();

    /** Returns whether the times come from a smaller shape, and have yet to be corrected on live calls. */
    boolean extrapolated();

    /** Returns every variant: those that were measured, fastest first, then those with an estimate or no time. */
    List<Candidate> candidates();

    /** One variant's standing in a bucket. */
    interface Candidate {
        /** Returns the variant's name. */
        String name();

        /** Returns the median time of one call, if it has been timed. */
        OptionalDouble nanos();

        /** Returns the median deviation of its times as a fraction of their median; 0 if it has none. */
        double spread();

        /** Returns whether its time was scaled from another shape or another race. */
        boolean estimated();

        /** Returns its modelled power draw. A higher rank is hotter. */
        int heatRank();

        /** Returns why it cannot be chosen, if it cannot. */
        Optional<String> exclusion();
    }
}
