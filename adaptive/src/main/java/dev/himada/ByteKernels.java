package dev.himada;

import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.Floats;
import dev.himada.call.VectorCalls;
import dev.himada.internal.Views;

/** The kernels of {@link AdaptiveEngine} on bytes. */
public sealed interface ByteKernels permits AdaptiveEngine {
    /** Returns the index of the first such byte, or −1. */
    default int indexOf(byte[] data, byte value) {
        return calls().indexOf(data, value);
    }

    /** Returns the index of the first such byte, or −1. */
    default long indexOf(Bytes data, byte value) {
        return calls().indexOf(data, value);
    }

    /** Returns the exact dot product of two int8 vectors of one length. */
    default long dot(byte[] a, byte[] b) {
        return calls().byteDot(a, b);
    }

    /** Returns the exact dot product of two int8 vectors of one length. */
    default long dot(Bytes a, Bytes b) {
        return calls().byteDot(a, b);
    }

    /**
     * Writes, for each candidate of a corpus of bits, how many of its bits differ from the query's. The query is packed as a row is.
     * A row that the filter rejects gets NaN.
     */
    default void hamming(Bytes query, FloatCorpus corpus, Floats distances) {
        ((AdaptiveEngine) this).scoring.hamming(query, Views.of(corpus), distances);
    }

    /**
     * Finds the k rows of a corpus of bits with the least {@linkplain #hamming Hamming distance}, where k is the length of both
     * arrays. They come nearest first, with ties by lower row id.
     *
     * @param query the bits to compare, packed as a row of the corpus is
     * @param corpus rows in the encoding {@code BINARY}
     * @param ids receives the ids of the nearest rows
     * @param distances receives their distances
     * @return how many were written, which is less than k if there are fewer candidates
     */
    default int topKHamming(Bytes query, FloatCorpus corpus, int[] ids, float[] distances) {
        return ((AdaptiveEngine) this).scoring.topHamming(query, Views.of(corpus), ids, distances);
    }

    private VectorCalls calls() {
        return ((AdaptiveEngine) this).vectors;
    }
}
