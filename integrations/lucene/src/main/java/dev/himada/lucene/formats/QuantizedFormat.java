package dev.himada.lucene.formats;

import dev.himada.lucene.scorers.PlainScorers;
import dev.himada.lucene.scorers.QuantizedScorers;
import java.io.IOException;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.hnsw.FlatVectorsFormat;
import org.apache.lucene.codecs.hnsw.FlatVectorsReader;
import org.apache.lucene.codecs.hnsw.FlatVectorsWriter;
import org.apache.lucene.codecs.lucene104.Lucene104HnswScalarQuantizedVectorsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorsReader;
import org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorsWriter;
import org.apache.lucene.codecs.lucene99.Lucene99FlatVectorsFormat;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.store.NoReuseHint;
import org.apache.lucene.util.quantization.QuantizedByteVectorValues.ScalarEncoding;

/** Lucene's flat quantised format with Himada's scorers. The full vectors are read only for rescoring, as their hint says. */
public final class QuantizedFormat extends Lucene104ScalarQuantizedVectorsFormat {
    private final FlatVectorsFormat full = new Lucene99FlatVectorsFormat(new PlainScorers());
    private final QuantizedScorers scorers = new QuantizedScorers();
    private final ScalarEncoding encoding;

    private QuantizedFormat(ScalarEncoding encoding) {
        super(encoding);
        this.encoding = encoding;
    }

    static KnnVectorsFormat defaultFlat() {
        return new QuantizedFormat(ScalarEncoding.UNSIGNED_BYTE);
    }

    static KnnVectorsFormat defaultHnsw() {
        return hnsw(ScalarEncoding.UNSIGNED_BYTE, HnswFormat.Graph.DEFAULT, true);
    }

    public static KnnVectorsFormat hnsw(ScalarEncoding encoding, HnswFormat.Graph graph, boolean supported) {
        KnnVectorsFormat stock = new Lucene104HnswScalarQuantizedVectorsFormat(
                encoding, graph.maxConn(), graph.beamWidth(), graph.mergeWorkers(), graph.mergeExecutor());
        return supported ? new HnswFormat(stock, new QuantizedFormat(encoding), graph) : stock;
    }

    @Override
    public FlatVectorsWriter fieldsWriter(SegmentWriteState state) throws IOException {
        return new Lucene104ScalarQuantizedVectorsWriter(
                state,
                encoding,
                full.fieldsWriter(new SegmentWriteState(state, state.context.union(NoReuseHint.INSTANCE))),
                scorers);
    }

    @Override
    public FlatVectorsReader fieldsReader(SegmentReadState state) throws IOException {
        return new Lucene104ScalarQuantizedVectorsReader(
                state,
                full.fieldsReader(new SegmentReadState(state, state.context.union(NoReuseHint.INSTANCE))),
                scorers);
    }
}
