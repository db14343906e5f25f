package sample;

import dev.himada.lucene.HimadaLucene;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.apache.lucene.document.KnnFloatVectorField;
import org.apache.lucene.index.IndexWriter;
import org.apache.lucene.index.IndexWriterConfig;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;

/** Writes an index of points on a line into the folder that it is given. */
public final class IndexSample {
    private IndexSample() {}

    public static void main(String[] args) throws IOException {
        IndexWriterConfig config = new IndexWriterConfig().setCodec(HimadaLucene.codec());
        try (Directory directory = new MMapDirectory(Path.of(args[0]));
                IndexWriter writer = new IndexWriter(directory, config)) {
            for (int i = 0; i < 2000; i++) {
                writer.addDocument(List.of(new KnnFloatVectorField("vector", new float[] {i, 1, 2, 3})));
            }
        }
        System.out.println("Himada scores searches: " + HimadaLucene.isActive());
    }
}
