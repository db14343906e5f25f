package dev.himada.internal.conformance;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.parallel.Workers;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.function.Predicate;

/** Checks every variant that some back ends offer. Several threads may use it at once. */
public final class SelfTest {
    /** The kinds that have kernels of their own. Shared and mapped memory use those for mixed operands. */
    public static final List<Storage> STORAGES = List.of(Storage.HEAP, Storage.OFF_HEAP, Storage.MIXED);

    /** What was found of one variant of a family on one kind of storage. */
    public record Result(Family<?> family, Variant<?> variant, Storage storage, Verdict verdict) {}

    private final List<Backend.Library> libraries;
    private final Workers workers;
    private final Predicate<String> filter;
    private final Map<List<Object>, Map<String, ?>> kernels = new ConcurrentHashMap<>();

    /**
     * Loads no kernel yet.
     *
     * @param filter picks by "family variant storage", such as {@code dot.f32 native-avx2 HEAP}
     */
    public SelfTest(Collection<Backend.Library> libraries, Workers workers, Predicate<String> filter) {
        this.libraries = List.copyOf(libraries);
        this.workers = workers;
        this.filter = filter;
    }

    /**
     * Checks families on each of the {@link #STORAGES}, and reports each result as soon as it is known. An exact variant
     * also fails if its bits differ from those of the first one that passed.
     */
    public void run(List<Family<?>> families, Depth depth, Consumer<Result> report) {
        for (Family<?> family : families) {
            Result first = null;
            for (Storage storage : STORAGES) {
                try (Scratch scratch = Scratch.forChecks(storage)) {
                    for (Result result : check(family, scratch, depth)) {
                        if (result.variant.traits().exact() && result.verdict.failure() == null) {
                            first = first == null ? result : first;
                            report.accept(heldTo(first, result));
                        } else {
                            report.accept(result);
                        }
                    }
                }
            }
        }
    }

    private static Result heldTo(Result first, Result result) {
        if (result.verdict.hash() == first.verdict.hash()) {
            return result;
        }
        MismatchException failure = new MismatchException(result.family + " on " + result.storage
                + ": the bits differ from those of " + first.variant.name() + " on " + first.storage);
        return new Result(result.family, result.variant, result.storage, new Verdict(0, failure));
    }

    /** Checks each variant of one family against the reference, on operands from {@code scratch}. */
    public <K> List<Result> check(Family<K> family, Scratch scratch, Depth depth) {
        Storage storage = scratch.storage();
        Map<String, Verdict> verdicts =
                Conformance.verifyAll(family, kernels(family, storage), scratch, depth, () -> {});
        List<Result> results = new ArrayList<>();
        for (Variant<K> variant : variants(family)) {
            Verdict verdict = verdicts.get(variant.name());
            if (verdict != null) {
                results.add(new Result(family, variant, storage, verdict));
            }
        }
        return results;
    }

    /** Returns the kernels by variant name. They are kept, so that the JIT compiles each only once. */
    @SuppressWarnings("unchecked") // The family is part of the key.
    public <K> Map<String, K> kernels(Family<K> family, Storage storage) {
        return (Map<String, K>) kernels.computeIfAbsent(List.of(family, storage), key -> load(family, storage));
    }

    private <K> Map<String, K> load(Family<K> family, Storage storage) {
        Map<String, K> loaded = new LinkedHashMap<>();
        for (Variant<K> variant : variants(family)) {
            if (filter.test(family + " " + variant.name() + " " + storage)) {
                K kernel = variant.kernels().apply(storage);
                if (kernel != null && loaded.put(variant.name(), kernel) != null) {
                    throw new IllegalStateException(family + " has two variants named " + variant.name());
                }
            }
        }
        return Collections.unmodifiableMap(loaded);
    }

    private <K> List<Variant<K>> variants(Family<K> family) {
        return libraries.stream()
                .flatMap(library -> library.variants(family, workers).stream())
                .toList();
    }
}
