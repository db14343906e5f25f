package dev.himada.lucene.formats;

import java.util.List;
import java.util.Objects;
import java.util.ServiceLoader;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.apache.lucene.codecs.KnnVectorsFormat;
import org.apache.lucene.codecs.lucene99.Lucene99HnswVectorsFormat;
import org.apache.lucene.util.Version;
import org.jspecify.annotations.Nullable;

/** Finds out whether Lucene's searches come to Himada, and why not. */
public final class Installation {
    static final boolean SUPPORTED = Version.LATEST.major == 10 && Version.LATEST.minor == 6;

    private static final AtomicBoolean CHECKED = new AtomicBoolean();

    private Installation() {}

    public static boolean isActive() {
        return SUPPORTED && KnnVectorsFormat.forName(StockNamedFormat.HNSW) instanceof StockNamedFormat;
    }

    /** Warns once if searches do not come to Himada, and returns whether this version of Lucene is supported. */
    public static boolean check() {
        String obstacle = CHECKED.getAndSet(true) ? null : obstacle();
        if (obstacle != null) {
            System.getLogger("dev.himada.lucene").log(System.Logger.Level.WARNING, obstacle);
        }
        return SUPPORTED;
    }

    /** Returns the formats in the order in which Lucene meets them. */
    static Stream<ServiceLoader.Provider<KnnVectorsFormat>> services() {
        return ServiceLoader.load(KnnVectorsFormat.class, KnnVectorsFormat.class.getClassLoader()).stream();
    }

    /** This may run while Lucene fills its table of formats, so it neither reads that table nor makes a format. */
    private static @Nullable String obstacle() {
        if (!SUPPORTED) {
            return "himada-lucene supports Lucene 10.6, so Lucene " + Version.LATEST + " uses its own scoring.";
        }
        List<Class<?>> formats =
                services().<Class<?>>map(ServiceLoader.Provider::type).toList();
        int ours = formats.indexOf(StockNamedFormat.Hnsw.class);
        if (ours >= 0 && !formats.subList(0, ours).contains(Lucene99HnswVectorsFormat.class)) {
            return null;
        }
        String effect = ", so searches use Lucene's own scoring. ";
        if (KnnVectorsFormat.class.getModule().isNamed()) {
            return "lucene-core is on the module path, where himada-lucene cannot be put ahead of it" + effect
                    + "Put both on the class path.";
        } else if (ours >= 0) {
            return "himada-lucene comes after lucene-core on the class path" + effect + "List it first.";
        } else if (Objects.equals(KnnVectorsFormat.class.getClassLoader(), Installation.class.getClassLoader())) {
            return "The services file of himada-lucene was dropped when the jars were merged" + effect
                    + "List it before lucene-core in the build.";
        }
        return "The class loader of lucene-core cannot see himada-lucene" + effect + "Put both in one loader.";
    }
}
