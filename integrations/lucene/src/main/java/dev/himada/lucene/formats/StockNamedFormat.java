package dev.himada.lucene.formats;

import java.io.IOException;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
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
    private static final System.Logger LOG = System.getLogger("dev.himada.lucene");
    private static final boolean SUPPORTED = Version.LATEST.major == 10 && Version.LATEST.minor == 6;
    private static final AtomicBoolean WARNED = new AtomicBoolean();
    private static final String HNSW = "Lucene99HnswVectorsFormat";

    private volatile @Nullable KnnVectorsFormat delegate;

    public static final class Hnsw extends StockNamedFormat {
        public Hnsw() {
            super(HNSW);
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return HnswFormat.plain(stock, HnswFormat.Graph.DEFAULT);
        }
    }

    public static final class QuantizedHnsw extends StockNamedFormat {
        public QuantizedHnsw() {
            super("Lucene104HnswBinaryQuantizedVectorsFormat");
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return QuantizedFormat.defaultHnsw();
        }
    }

    public static final class QuantizedFlat extends StockNamedFormat {
        public QuantizedFlat() {
            super("Lucene104ScalarQuantizedVectorsFormat");
        }

        @Override
        KnnVectorsFormat replace(KnnVectorsFormat stock) {
            return QuantizedFormat.defaultFlat();
        }
    }

    StockNamedFormat(String name) {
        super(name);
    }

    abstract KnnVectorsFormat replace(KnnVectorsFormat stock);

    public static boolean isActive() {
        return SUPPORTED && KnnVectorsFormat.forName(HNSW) instanceof StockNamedFormat;
    }

    /** Warns once if searches do not come to Himada, and returns whether this version of Lucene is supported. */
    public static boolean checkInstallation() {
        if (!isActive() && !WARNED.getAndSet(true)) {
            LOG.log(
                    System.Logger.Level.WARNING,
                    SUPPORTED
                            ? "himada-lucene comes after lucene-core on the class path, so searches use Lucene's own scoring. List it first."
                            : "himada-lucene supports Lucene 10.6, so Lucene " + Version.LATEST
                                    + " uses its own scoring.");
        }
        return SUPPORTED;
    }

    private KnnVectorsFormat delegate() {
        KnnVectorsFormat format = delegate;
        if (format == null) {
            KnnVectorsFormat stock =
                    ServiceLoader.load(KnnVectorsFormat.class, KnnVectorsFormat.class.getClassLoader()).stream()
                            .map(ServiceLoader.Provider::get)
                            .filter(other -> !(other instanceof StockNamedFormat)
                                    && other.getName().equals(getName()))
                            .findFirst()
                            .orElseThrow(() -> new IllegalArgumentException(
                                    "Lucene " + Version.LATEST + " has no vector format named " + getName()));
            format = checkInstallation() ? replace(stock) : stock;
            delegate = format;
        }
        return format;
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
