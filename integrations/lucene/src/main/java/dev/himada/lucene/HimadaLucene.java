package dev.himada.lucene;

import dev.himada.AdaptiveEngine;
import dev.himada.lucene.formats.HnswFormat;
import dev.himada.lucene.formats.Installation;
import dev.himada.lucene.formats.QuantizedFormat;
import dev.himada.lucene.scorers.ScoringEngine;
import java.util.Objects;
import java.util.concurrent.ExecutorService;
import org.apache.lucene.codecs.Codec;
import org.apache.lucene.codecs.FilterCodec;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat;
import org.apache.lucene.codecs.perfield.PerFieldKnnVectorsFormat;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues;
import org.jspecify.annotations.Nullable;

/**
 * Lucene's HNSW formats with Himada's scoring. The files are those of stock Lucene. Searching needs no call here, only this jar ahead
 * of Lucene's on the class path. On a version other than Lucene 10.6, everything falls back to the stock code with one warning.
 */
public final class HimadaLucene {
    private HimadaLucene() {}

    /** Returns Lucene's default codec with {@link #hnsw} at its default parameters, for {@code IndexWriterConfig.setCodec}. */
    public static Codec codec() {
        return codec(hnsw(Lucene99HnswVectorsFormat.DEFAULT_MAX_CONN, Lucene99HnswVectorsFormat.DEFAULT_BEAM_WIDTH));
    }

    /** Returns Lucene's default codec with one format for all vector fields. */
    public static Codec codec(KnnVectorsFormat format) {
        Objects.requireNonNull(format, "format");
        KnnVectorsFormat perField = new PerFieldKnnVectorsFormat() {
            @Override
            public KnnVectorsFormat getKnnVectorsFormatForField(String field) {
                return format;
            }
        };
        return new FilterCodec(Codec.getDefault().getName(), Codec.getDefault()) {
            @Override
            public KnnVectorsFormat knnVectorsFormat() {
                return perField;
            }
        };
    }

    /** Returns what replaces {@code new Lucene99HnswVectorsFormat(maxConn, beamWidth)}. */
    public static KnnVectorsFormat hnsw(int maxConn, int beamWidth) {
        return hnsw(maxConn, beamWidth, 1, null);
    }

    /**
     * Returns the same with several workers for each merge.
     *
     * @param maxConn the most neighbours of a node in the graph
     * @param beamWidth the candidates that are kept while a node is added
     * @param mergeWorkers the threads that work on one merge
     * @param mergeExecutor runs those workers, or is null to leave that to Lucene's merge scheduler
     */
    public static KnnVectorsFormat hnsw(
            int maxConn, int beamWidth, int mergeWorkers, @Nullable ExecutorService mergeExecutor) {
        KnnVectorsFormat stock = new Lucene99HnswVectorsFormat(maxConn, beamWidth, mergeWorkers, mergeExecutor);
        return Installation.check()
                ? HnswFormat.plain(stock, new HnswFormat.Graph(maxConn, beamWidth, mergeWorkers, mergeExecutor))
                : stock;
    }

    /** Returns what replaces {@code new Lucene104HnswScalarQuantizedVectorsFormat(encoding, maxConn, beamWidth)}. */
    public static KnnVectorsFormat quantizedHnsw(
            QuantizedByteVectorValues.ScalarEncoding encoding, int maxConn, int beamWidth) {
        return quantizedHnsw(encoding, maxConn, beamWidth, 1, null);
    }

    /**
     * Returns the same with several workers for each merge.
     *
     * @param encoding how many bits each element keeps
     * @param maxConn the most neighbours of a node in the graph
     * @param beamWidth the candidates that are kept while a node is added
     * @param mergeWorkers the threads that work on one merge
     * @param mergeExecutor runs those workers, or is null to leave that to Lucene's merge scheduler
     */
    public static KnnVectorsFormat quantizedHnsw(
            QuantizedByteVectorValues.ScalarEncoding encoding,
            int maxConn,
            int beamWidth,
            int mergeWorkers,
            @Nullable ExecutorService mergeExecutor) {
        return QuantizedFormat.hnsw(
                encoding, new HnswFormat.Graph(maxConn, beamWidth, mergeWorkers, mergeExecutor), Installation.check());
    }

    /** Returns whether searches are scored by Himada: the version is supported, and this jar comes before Lucene's. */
    public static boolean isActive() {
        return Installation.isActive();
    }

    /** Makes all later searches and graphs of this process use an engine instead of the {@linkplain AdaptiveEngine#shared shared one}. */
    public static void useEngine(AdaptiveEngine engine) {
        ScoringEngine.set(Objects.requireNonNull(engine, "engine"));
    }
}
