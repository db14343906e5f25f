package sample;

import java.io.IOException;
import java.nio.file.Path;
import org.apache.lucene.index.DirectoryReader;
import org.apache.lucene.search.IndexSearcher;
import org.apache.lucene.search.KnnFloatVectorQuery;
import org.apache.lucene.search.Query;
import org.apache.lucene.store.Directory;
import org.apache.lucene.store.MMapDirectory;

/** Searches the index of {@link IndexSample}. It mentions nothing of Himada, and runs with or without its jars. */
public final class SearchSample {
    private SearchSample() {}

    public static void main(String[] args) throws IOException {
        try (Directory directory = new MMapDirectory(Path.of(args[0]));
                DirectoryReader reader = DirectoryReader.open(directory)) {
            Query query = new KnnFloatVectorQuery("vector", new float[] {41.8f, 1, 2, 3}, 10);
            System.out.println("The nearest is " + new IndexSearcher(reader).search(query, 1).scoreDocs[0].doc);
        }
    }
}
