package dev.himada.ops.attention;

import dev.himada.ops.analytics.Block;
import dev.himada.ops.base.KernelOperation;

/**
 * An optional microkernel that takes some queries through a few keys and values of one head, as they lie, by an online softmax. The
 * state of a query is a row: its greatest scaled product so far, the sum of exp(product − that), and then its result so far. It
 * starts with the least finite number, and zeros.
 */
@FunctionalInterface
public interface KeyScan {
    /** The type of the keys and values. The offsets and strides of narrow ones count bytes. */
    enum Op implements KernelOperation<KeyScan> {
        ATTEND,
        ATTEND_F16,
        ATTEND_BF16
    }

    /** The most keys in a call. They and their values stay in the nearest caches for all of the queries. */
    int KEYS = 128;

    /** The greatest size of a query, which the kernel keeps on its stack. */
    int QUERY_BYTES = 1024;

    /** The elements of a state before the result. */
    int TOTALS = 2;

    /**
     * Updates the state of each query. The states have no gaps between them, and nothing is empty.
     *
     * @param head which head of the cache this is, and so which part of the next rows it prefetches, or −1 for none
     */
    void scan(Block q, Block k, Block v, double scale, Block states, int head);
}
