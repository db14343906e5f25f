package dev.himada.api;

import java.time.Duration;

/** What one run of a {@link MatmulBatch} was allowed, and where its time went. Only Himada implements this. */
public interface BatchOutcome {
    /** The steps that a product goes through. On the CPU there are only {@link #PLAN} and {@link #KERNEL}. */
    enum Stage {
        /** Checking the batch and working out its limits. */
        PLAN,
        /** Copying inputs to pinned memory. */
        PACK,
        /** Moving them to the device. */
        UPLOAD,
        /** Multiplying. */
        KERNEL,
        /** The host waiting for the device. */
        WAIT,
        /** Moving outputs from the device, and copying them to the caller's memory. */
        DOWNLOAD
    }

    /** Returns the number of products. */
    int products();

    /** Returns how many of them ran as ordinary calls of the engine, because the GPU could not finish the batch. */
    int fallbacks();

    /** Returns the cap on products in flight that was asked for. */
    int configuredInFlight();

    /** Returns that cap, lowered to what the budget, the device's streams or threads and the batch's size allow. */
    int effectiveInFlight();

    /** Returns the budget that was asked for, in bytes. */
    long configuredBudget();

    /** Returns that budget, lowered to the memory that a GPU had free. */
    long effectiveBudget();

    /** Returns the estimated memory of the largest product, in bytes. */
    long peakBytesPerProduct();

    /** Returns the most products that were under way at once. */
    int mostInFlight();

    /** Returns the time that the run took. */
    Duration wallTime();

    /** Returns the totals of a stage over all products. */
    StageStatistics statistics(Stage stage);
}
