package dev.himada.internal.check;

/** One call of a family on scratch operands, with the means to judge it. */
public interface Trial<K> {
    /** Makes the call and keeps its result. The tuner times this, so it does nothing else and may be repeated. */
    void run(K kernel);

    /**
     * Resets the operands, makes the call and compares the result with the reference. A large output is sampled, its
     * edges included, so that this costs two passes over the operands more than the call. May be repeated with other kernels.
     *
     * @return a hash of the bits that were compared, in which all NaNs count as one value
     * @throws MismatchException if a result is out of bounds, or an input or the padding was written
     */
    long check(K kernel) throws MismatchException;
}
