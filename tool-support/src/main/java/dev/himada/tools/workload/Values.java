package dev.himada.tools.workload;

/** The kinds of values that the main operand of a call can hold. That is the corpus of a search on floats or bytes, and otherwise the first operand. */
public enum Values {

    /** From −0.5 to 0.5, which the others are compared with. */
    RANDOM,
    /** From −1,000 to 1,000. */
    WIDE,
    /** From −100 to 100. */
    LOGITS,
    /** Large activations, from −20 to 20. */
    LARGE,
    /** Random, but −10⁹ in the second half of every 64, as an attention mask leaves them. */
    MASKED,
    /** Rising from 0 to 1, so that the scores of a positive query rise with the row id. */
    SORTED,
    /** Rising to the middle, and then falling. */
    PEAK,
    CONSTANT,
    /** Zeros and ones at random. */
    TIES,
    /** Random, but NaN in every third place. */
    NANS,
    /** Random, about 1,000. */
    OFFSET,
    /** Random, but a thousand times as large in one place of 1,024. */
    OUTLIERS,
    /** Zero in 19 places of 20. */
    SPARSE,
    /** The engine's softmax of rows of {@link #LOGITS}. */
    SOFTMAX;

    /** Returns element i of n, given a random number from −1 to 1. */
    double at(int i, int n, double random) {
        return switch (this) {
            case RANDOM -> random / 2;
            case WIDE -> 1000 * random;
            case LOGITS, SOFTMAX -> 100 * random;
            case LARGE -> 20 * random;
            case MASKED -> i % 64 < 32 ? random / 2 : -1e9;
            case SORTED -> (double) i / n;
            case PEAK -> (double) Math.min(i, n - i) / n;
            case CONSTANT -> 0.25;
            case TIES -> random < 0 ? 0 : 1;
            case NANS -> i % 3 == 2 ? Double.NaN : random / 2;
            case OFFSET -> 1000 + random / 2;
            case OUTLIERS -> i % 1024 == 77 ? 500 * random : random / 2;
            case SPARSE -> Math.abs(random) > 0.95 ? random / 2 : 0;
        };
    }
}
