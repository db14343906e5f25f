package dev.himada.lucene.formats;

import java.io.IOException;
import java.util.ServiceLoader;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.KnnVectorsReader;
import org.apache.lucene.codecs.KnnVectorsWriter;
import org.apache.lucene.index.SegmentReadState;
import org.apache.lucene.index.SegmentWriteState;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/**
 * A service under the name of a stock format. Lucene opens a segment with the first service of its format's name. Every version of
 * Lucene must be able to make one, so this class mentions nothing that is particular to a version.
 */
public abstract class StockNamedFormat extends KnnVectorsFormat {
    static final String HNSW = "Lucene99HnswVectorsFormat";

    static {
        // Lucene makes every service, even one that loses to its own, so this also reaches a program that never calls
        // Himada.
        Installation.check();
    }

    private final String stockClass;
    private volatile @Nullable KnnVectorsFormat delegate;

    public static final class Hnsw extends StockNamedFormat {
        public Hnsw() {
            super(HNSW, "org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat");
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return HnswFormat.plain(stock, HnswFormat.Graph.DEFAULT);
        }
    }

    public static final class QuantizedHnsw extends StockNamedFormat {
        public QuantizedHnsw() {
            super(
                    "Lucene104HnswBinaryQuantizedVectorsFormat",
                    "org.apache.lucene.codecs.lucene104.Lucene104HnswScalarQuantizedVectorsFormat");
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return QuantizedFormat.defaultHnsw();
        }
    }

    public static final class QuantizedFlat extends StockNamedFormat {
        public QuantizedFlat() {
            super(
                    "Lucene104ScalarQuantizedVectorsFormat",
                    "org.apache.lucene.codecs.lucene104.Lucene104ScalarQuantizedVectorsFormat");
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return QuantizedFormat.defaultFlat();
        }
    }

    StockNamedFormat(String name, String stockClass) {
        super(name);
        this.stockClass = stockClass;
    }

    abstract KnnVectorsFormat replace(KnnVectorsFormat stock);

    private KnnVectorsFormat delegate() {
        KnnVectorsFormat format = delegate;
        if (format == null) {
            format = Installation.SUPPORTED ? replace(stock()) : stock();
            delegate = format;
        }
        return format;
    }

    /** A fat jar may have kept our services file in place of Lucene's, so the class is first looked up by its name. */
    private KnnVectorsFormat stock() {
        try {
            return Class.forName(stockClass, true, KnnVectorsFormat.class.getClassLoader())
                    .asSubclass(KnnVectorsFormat.class)
                    .getConstructor()
                    .newInstance();
        } catch (ReflectiveOperationException e) {
            // Later versions move a format to another package, in lucene-backward-codecs.
            return Installation.services()
                    .map(ServiceLoader.Provider::get)
                    .filter(other -> !(other instanceof StockNamedFormat)
                            && other.getName().equals(getName()))
                    .findFirst()
                    .orElseThrow(() -> new IllegalArgumentException(
                            "Lucene " + Version.LATEST + " has no vector format named " + getName(), e));
        }
    }

    @Override
    public KnnVectorsWriter fieldsWriter(SegmentWriteState state) throws IOException {
        return delegate().fieldsWriter(state);
    }

    @Override
    public KnnVectorsReader fieldsReader(SegmentReadState state) throws IOException {
        return delegate().fieldsReader(state);
    }

    @Override
    public int getMaxDimensions(String field) {
        return delegate().getMaxDimensions(field);
    }
}
