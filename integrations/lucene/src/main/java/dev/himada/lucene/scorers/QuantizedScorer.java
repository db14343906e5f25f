package dev.himada.lucene.scorers;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.FloatCorpus;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import org.apache.lucene.codecs.lucene104.OffHeapScalarQuantizedVectorValues;
import org.apache.lucene.index.VectorSimilarityFunction;
import org.apache.lucene.util.VectorUtil;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues;

/**
 * Scores vectors of 4, 7 or 8 bits where they lie in the mapped index. An element stands for {@code lower + step·code}. A record has
 * the codes, then the lower and upper ends of their interval, a correction and the sum of the codes. The engine takes a whole
 * record as a row, and the query has zeros where the record has those four numbers.
 */
final class QuantizedScorer extends BulkScorer {
    private static final int TRAILER_BYTES = 16;

    private final MemorySegment memory;
    private final FloatCorpus corpus;
    private final int recordBytes;
    private final int codeBytes;
    private final int dimension;
    private final boolean nibbles;
    private final float perCode;
    private final float centroidDot;
    private final byte[] codes;
    private final float[] query;
    private final Floats queryView;
    private float queryLower;
    private float queryStep;
    private float queryCorrection;
    private float querySum;

    QuantizedScorer(VectorSimilarityFunction similarity, QuantizedByteVectorValues values, MemorySegment memory)
            throws IOException {
        super(similarity, values);
        this.memory = memory;
        this.recordBytes = recordBytes(values);
        this.codeBytes = recordBytes - TRAILER_BYTES;
        this.dimension = values.dimension();
        this.nibbles = values.getScalarEncoding() == QuantizedByteVectorValues.ScalarEncoding.PACKED_NIBBLE;
        this.perCode = 1f / ((1 << values.getScalarEncoding().getBits()) - 1);
        this.centroidDot = values.getCentroidDP();
        this.codes = new byte[codeBytes];
        this.query = new float[nibbles ? 2 * recordBytes : recordBytes];
        this.queryView = Floats.of(query);
        this.corpus = FloatCorpus.of(
                nibbles
                        ? EncodedMatrix.ofUnsignedNibbles(Bytes.of(memory), values.size(), query.length)
                        : EncodedMatrix.ofUnsignedBytes(Bytes.of(memory), values.size(), query.length));
    }

    static int recordBytes(QuantizedByteVectorValues values) {
        return values.getScalarEncoding().getDocPackedLength(values.dimension()) + TRAILER_BYTES;
    }

    /** Makes a vector the query, and overwrites it. */
    void quantize(float[] target, QuantizedByteVectorValues values) throws IOException {
        if (similarity == VectorSimilarityFunction.COSINE) {
            VectorUtil.l2normalize(target);
        }
        byte[] unpacked = nibbles ? new byte[2 * codeBytes] : codes;
        var terms = values.getQuantizer()
                .scalarQuantize(target, unpacked, values.getScalarEncoding().getQueryBits(), values.getCentroid());
        if (nibbles) {
            OffHeapScalarQuantizedVectorValues.packNibbles(unpacked, codes);
        }
        take(terms.lowerInterval(), terms.upperInterval(), terms.additionalCorrection(), terms.quantizedComponentSum());
    }

    @Override
    public void setScoringOrdinal(int node) {
        try {
            MemorySegment.copy(memory, ValueLayout.JAVA_BYTE, (long) node * recordBytes, codes, 0, codeBytes);
            take(term(node, 0), term(node, 1), term(node, 2), sum(node));
        } catch (IllegalStateException e) {
            throw closed(memory, e);
        }
    }

    private void take(float lower, float upper, float correction, int sum) {
        queryLower = lower;
        queryStep = (upper - lower) * perCode;
        queryCorrection = correction;
        querySum = (float) sum;
        if (nibbles) {
            for (int i = 0; i < codes.length; i++) {
                query[i] = codes[i] >> 4 & 15;
            }
            for (int i = 0; i < codes.length; i++) {
                query[recordBytes + i] = codes[i] & 15;
            }
        } else {
            for (int i = 0; i < codes.length; i++) {
                query[i] = codes[i] & 255;
            }
        }
    }

    private float term(int node, int index) {
        return memory.get(
                ValueLayout.JAVA_FLOAT_UNALIGNED, (long) node * recordBytes + codeBytes + (long) index * Float.BYTES);
    }

    private int sum(int node) {
        return memory.get(ValueLayout.JAVA_INT_UNALIGNED, (node + 1L) * recordBytes - Integer.BYTES);
    }

    @Override
    public float bulkScore(int[] nodes, float[] scores, int count) {
        try {
            engine.score(Metric.DOT, queryView, corpus, nodes, count, scores);
            for (int i = 0; i < count; i++) {
                scores[i] = estimate(nodes[i], scores[i]);
            }
        } catch (IllegalStateException e) {
            throw closed(memory, e);
        }
        return finish(scores, count);
    }

    /** Returns the squared distance or the dot product of the full vectors, from that of their codes. */
    private float estimate(int node, float codesDot) {
        float lower = term(node, 0);
        float step = (term(node, 1) - lower) * perCode;
        float centred = lower * queryLower * dimension
                + queryLower * step * sum(node)
                + lower * queryStep * querySum
                + step * queryStep * codesDot;
        float corrections = queryCorrection + term(node, 2);
        if (similarity == VectorSimilarityFunction.EUCLIDEAN) {
            return Math.max(corrections - 2 * centred, 0);
        }
        float dot = centred + (corrections - centroidDot);
        return similarity == VectorSimilarityFunction.MAXIMUM_INNER_PRODUCT ? dot : Math.min(dot, 1);
    }
}
