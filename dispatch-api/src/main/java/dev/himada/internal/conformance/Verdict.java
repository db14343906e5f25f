package dev.himada.internal.conformance;

import dev.himada.internal.check.MismatchException;
import org.jspecify.annotations.Nullable;

/**
 * What checking found of one kernel.
 *
 * @param hash the hash of all checked bits, which means nothing after a failure
 * @param failure the first mismatch, if there was one
 */
public record Verdict(long hash, @Nullable MismatchException failure) {}
