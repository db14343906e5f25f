package dev.himada.ops.attention;

import dev.himada.internal.memory.EncodedRows;
import dev.himada.ops.analytics.Block;

/** Computes softmax(scale·q·kᵀ)·v for each head of each sequence. The heads lie side by side, and the sequences one below another. */
public interface Attention {
    /**
     * How the matrices are divided.
     *
     * @param heads the heads of q
     * @param group how many neighbouring heads of q share one of k and v
     * @param queries the rows of q in each sequence
     * @param keys the rows of k and v in each; at least 1 where there are queries, and at least as many if it is causal
     * @param causal whether a query sees only the keys up to its own position, where the last query is at the last key
     */
    @SuppressWarnings("ArrayRecordComponent") // They are private copies.
    record Sequences(int heads, int group, int[] queries, int[] keys, boolean causal) {
        /** Returns how many keys a query of a sequence sees. */
        public int visible(int sequence, int query) {
            return causal ? keys[sequence] - queries[sequence] + query + 1 : keys[sequence];
        }
    }

    void attend(Block q, Block k, Block v, Sequences sequences, double scale, Block out);

    /** Does the same for f32 queries, with keys and values that are both f16 or both bf16. */
    void attend(Block q, EncodedRows k, EncodedRows v, Sequences sequences, double scale, Block out);
}
