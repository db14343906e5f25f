package sample;

import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104Codec;
import org.apache.lucene.codecs.lucene104.Lucene104HnswScalarQuantizedVectorsFormat;
import org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;

/** Writes an index with a field in each of Lucene's own vector formats. {@link SearchSample} has to open all three. */
public final class StockFormatsSample {
    private StockFormatsSample() {}

    public static void main(String[] args) throws IOException {
        Map<String, KnnVectorsFormat> formats = Map.of(
                "vector", new Lucene99HnswVectorsFormat(),
                "quantized", new Lucene104HnswScalarQuantizedVectorsFormat(),
                "flat", new Lucene104ScalarQuantizedVectorsFormat());
        IndexWriterConfig config = new IndexWriterConfig().setCodec(new Lucene104Codec() {
            @Override
            public KnnVectorsFormat getKnnVectorsFormatForField(String field) {
                return formats.get(field);
            }
        });
        try (Directory directory = new MMapDirectory(Path.of(args[0]));
                IndexWriter writer = new IndexWriter(directory, config)) {
            for (int i = 0; i < 100; i++) {
                float[] point = {i, 1, 2, 3};
                List<KnnFloatVectorField> fields = formats.keySet().stream()
                        .map(field -> new KnnFloatVectorField(field, point))
                        .toList();
                writer.addDocument(fields);
            }
        }
    }
}
