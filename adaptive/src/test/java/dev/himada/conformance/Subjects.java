package dev.himada.conformance;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.parallel.Workers;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.regex.Pattern;

/**
 * Every kernel that the registered back ends offer here. {@code -Dconformance.filter=REGEX} keeps those for which it
 * finds a match in "family variant storage", such as {@code dot.f32 native-avx2 HEAP}.
 */
final class Subjects {
    private static final Pattern FILTER = Pattern.compile(System.getProperty("conformance.filter", ""));
    private static final Map<String, Backend.Library> LIBRARIES = new TreeMap<>();
    private static final Map<String, UnavailableException> UNAVAILABLE = new TreeMap<>();
    private static final SelfTest ALL;

    static {
        for (Backend backend : ServiceLoader.load(Backend.class)) {
            try {
                LIBRARIES.put(backend.name(), backend.open());
            } catch (UnavailableException e) {
                UNAVAILABLE.put(backend.name(), e);
            }
        }
        // Two threads bring in the multi-threaded variants on any machine.
        ALL = new SelfTest(LIBRARIES.values(), new Workers(2, null), FILTER.asPredicate());
    }

    private Subjects() {}

    static Map<String, Backend.Library> libraries() {
        return LIBRARIES;
    }

    static Map<String, UnavailableException> unavailable() {
        return UNAVAILABLE;
    }

    static SelfTest all() {
        return ALL;
    }

    /** Returns the plain scalar kernel, whatever the filter. */
    static <K> K scalar(Family<K> family) {
        return LIBRARIES
                .get("scalar")
                .variants(family, Workers.NONE)
                .getFirst()
                .kernels()
                .apply(Storage.HEAP);
    }
}
