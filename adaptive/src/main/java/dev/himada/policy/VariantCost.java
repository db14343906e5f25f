package dev.himada.policy;

/**
 * A variant that a bucket may run, as the policy sees it.
 *
 * @param nanos the median time of a call
 * @param spread the median deviation, as a fraction of that time
 * @param estimated whether the time was predicted or scaled, and not measured at this shape
 */
public record VariantCost(String name, double nanos, double spread, boolean estimated) {}
