package dev.himada;

import org.jspecify.annotations.Nullable;

/**
 * How the matrices of an {@code attention} call are divided. The heads lie side by side in the columns, and the sequences of a
 * batch lie one below another with no padding. A layout never changes, so it can serve every layer of a model.
 *
 * {@snippet :
 * engine.attention(q, k, v, AttentionLayout.heads(12).sequences(7, 31, 12).causal(), out);
 * }
 */
public final class AttentionLayout {
    final int heads;
    final int @Nullable [] lengths;
    final boolean causal;

    /** NaN until one is given. */
    final double scale;

    private AttentionLayout(int heads, int @Nullable [] lengths, boolean causal, double scale) {
        this.heads = heads;
        this.lengths = lengths;
        this.causal = causal;
        this.scale = scale;
    }

    /**
     * Returns the layout of one sequence in which every query sees every key. There may be more keys than queries, or fewer.
     *
     * @throws IllegalArgumentException if there is no head
     */
    public static AttentionLayout heads(int heads) {
        if (heads < 1) {
            throw new IllegalArgumentException("heads is " + heads + " but must be at least 1");
        }
        return new AttentionLayout(heads, null, false, Double.NaN);
    }

    /**
     * Returns this layout for a batch of sequences with these numbers of tokens. A query sees only the keys of its own sequence.
     *
     * @throws IllegalArgumentException if a length is negative
     */
    public AttentionLayout sequences(int... tokens) {
        int[] copy = tokens.clone();
        for (int length : copy) {
            if (length < 0) {
                throw new IllegalArgumentException("a sequence cannot have " + length + " tokens");
            }
        }
        return new AttentionLayout(heads, copy, causal, scale);
    }

    /** Returns this layout with the keys after each query hidden from it. The last query is at the last key, as when earlier keys are cached. */
    public AttentionLayout causal() {
        return new AttentionLayout(heads, lengths, true, scale);
    }

    /**
     * Returns this layout with another factor for the products of queries and keys than 1/√(width of a head).
     *
     * @throws IllegalArgumentException if the factor is not finite
     */
    public AttentionLayout scale(double factor) {
        if (!Double.isFinite(factor)) {
            throw new IllegalArgumentException("scale is " + factor + " but must be finite");
        }
        return new AttentionLayout(heads, lengths, causal, factor);
    }
}
