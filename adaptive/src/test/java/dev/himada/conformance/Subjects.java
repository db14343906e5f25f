package dev.himada.conformance;

import dev.himada.api.Storage;
import dev.himada.spi.Backend;
import dev.himada.spi.Family;
import dev.himada.spi.UnavailableException;
import dev.himada.spi.Variant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;

/**
 * Every kernel that the registered back ends offer here. {@code -Dconformance.filter=REGEX} keeps those for which it
 * finds a match in "family variant storage", such as {@code dot.f32 native-avx2 HEAP}.
 */
final class Subjects {
    static final List<Storage> STORAGES = List.of(Storage.HEAP, Storage.OFF_HEAP, Storage.MIXED);

    private static final Pattern FILTER = Pattern.compile(System.getProperty("conformance.filter", ""));
    private static final Map<String, Backend.Library> LIBRARIES = new TreeMap<>();
    private static final Map<String, UnavailableException> UNAVAILABLE = new TreeMap<>();
    private static final Map<List<Object>, Map<String, ?>> KERNELS = new ConcurrentHashMap<>();

    static {
        for (Backend backend : ServiceLoader.load(Backend.class)) {
            try {
                LIBRARIES.put(backend.name(), backend.open());
            } catch (UnavailableException e) {
                UNAVAILABLE.put(backend.name(), e);
            }
        }
    }

    private Subjects() {}

    static Map<String, Backend.Library> libraries() {
        return LIBRARIES;
    }

    static Map<String, UnavailableException> unavailable() {
        return UNAVAILABLE;
    }

    /** Returns the kernels by variant name. They are kept, so that the JIT compiles each only once. */
    @SuppressWarnings("unchecked") // The family is part of the key.
    static <K> Map<String, K> kernels(Family<K> family, Storage storage) {
        return (Map<String, K>) KERNELS.computeIfAbsent(List.of(family, storage), key -> load(family, storage));
    }

    private static <K> Map<String, K> load(Family<K> family, Storage storage) {
        Map<String, K> kernels = new LinkedHashMap<>();
        for (Backend.Library library : LIBRARIES.values()) {
            for (Variant<K> variant : library.variants(family)) {
                if (FILTER.matcher(family + " " + variant.name() + " " + storage)
                        .find()) {
                    K kernel = variant.kernels().apply(storage);
                    if (kernel != null && kernels.put(variant.name(), kernel) != null) {
                        throw new IllegalStateException(family + " has two variants named " + variant.name());
                    }
                }
            }
        }
        return kernels;
    }
}
