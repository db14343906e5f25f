package dev.himada.lucene.formats;

import dev.himada.lucene.scorers.PlainScorers;
import java.io.IOException;
import java.util.concurrent.ExecutorService;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.codecs.KnnVectorsWriter;
import org.apache.lucene.codecs.hnsw.FlatVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99FlatVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsReader;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsWriter;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.search.TaskExecutor;
import org.apache.lucene.store.DataAccessHint;
import org.apache.lucene.store.FileDataHint;
import org.apache.lucene.store.FileTypeHint;
import org.jspecify.annotations.Nullable;

/** Lucene's graph over a flat format, under the name of the stock format that writes the same files. */
public final class HnswFormat extends KnnVectorsFormat {
    /** How graphs are built. */
    public record Graph(
            int maxConn,
            int beamWidth,
            int mergeWorkers,
            @Nullable ExecutorService mergeExecutor) {
        static final Graph DEFAULT = new Graph(
                Lucene99HnswVectorsFormat.DEFAULT_MAX_CONN, Lucene99HnswVectorsFormat.DEFAULT_BEAM_WIDTH, 1, null);
    }

    /** A graph is built from scores of a few rows, which Lucene's own Vector API code gives sooner than a native call. */
    private static final boolean LUCENE_HAS_VECTOR_API =
            ModuleLayer.boot().findModule("jdk.incubator.vector").isPresent();

    private final KnnVectorsFormat stock;
    private final FlatVectorsFormat flat;
    private final Graph graph;

    HnswFormat(KnnVectorsFormat stock, FlatVectorsFormat flat, Graph graph) {
        super(stock.getName());
        this.stock = stock;
        this.flat = flat;
        this.graph = graph;
    }

    public static KnnVectorsFormat plain(KnnVectorsFormat stock, Graph graph) {
        return new HnswFormat(stock, new Lucene99FlatVectorsFormat(new PlainScorers()), graph);
    }

    @Override
    public KnnVectorsWriter fieldsWriter(SegmentWriteState state) throws IOException {
        if (LUCENE_HAS_VECTOR_API) {
            return stock.fieldsWriter(state);
        }
        return new Lucene99HnswVectorsWriter(
                state,
                graph.maxConn,
                graph.beamWidth,
                flat,
                flat.fieldsWriter(state),
                graph.mergeWorkers,
                graph.mergeExecutor == null ? null : new TaskExecutor(graph.mergeExecutor),
                Lucene99HnswVectorsFormat.HNSW_GRAPH_THRESHOLD);
    }

    @Override
    public KnnVectorsReader fieldsReader(SegmentReadState state) throws IOException {
        return new Lucene99HnswVectorsReader(
                state,
                flat.fieldsReader(state.withHints(FileTypeHint.DATA, FileDataHint.KNN_VECTORS, DataAccessHint.RANDOM)));
    }

    @Override
    public int getMaxDimensions(String field) {
        return stock.getMaxDimensions(field);
    }

    @Override
    public String toString() {
        return "Himada(" + stock + ")";
    }
}
