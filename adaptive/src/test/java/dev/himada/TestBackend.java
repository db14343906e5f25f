package dev.himada;

import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.ServiceLoader;

/** A back end of hand-made variants on arrays. */
public final class TestBackend implements Backend, Backend.Library {
    private final Map<Family<?>, List<Variant<?>>> variants = new HashMap<>();

    private final String name;
    private boolean primary;

    public TestBackend() {
        this("opencl");
    }

    public TestBackend(String name) {
        this.name = name;
    }

    /** Has buckets start on this back end's variants, as they do on the native ones. */
    public TestBackend asPrimary() {
        primary = true;
        return this;
    }

    @Override
    public boolean primary() {
        return primary;
    }

    public <K> TestBackend add(Family<K> family, String name, K kernel) {
        return add(family, name, new Traits(Traits.Code.JAVA, 0, 1, false), kernel);
    }

    public <K> TestBackend add(Family<K> family, String name, Traits traits, K kernel) {
        return add(family, new Variant<>(name, traits, storage -> storage == Storage.HEAP ? kernel : null));
    }

    public <K> TestBackend add(Family<K> family, Variant<K> variant) {
        variants.computeIfAbsent(family, key -> new ArrayList<>()).add(variant);
        return this;
    }

    /** Returns the scalar back end's kernel, for wrapping. */
    public static <K> K scalar(Family<K> family) {
        return kernel("scalar", family);
    }

    /** Returns a back end's widest single-threaded kernel. */
    public static <K> K kernel(String name, Family<K> family) {
        try {
            for (Backend backend : ServiceLoader.load(Backend.class)) {
                if (backend.name().equals(name)) {
                    return backend.open().variants(family, Workers.NONE).stream()
                            .filter(variant -> !variant.traits().exact())
                            .max(Comparator.comparingInt(
                                    variant -> variant.traits().vectorBits()))
                            .orElseThrow()
                            .kernels()
                            .apply(Storage.HEAP);
                }
            }
        } catch (UnavailableException e) {
            throw new AssertionError("the " + name + " back end must load: " + e.remedy(), e);
        }
        throw new AssertionError("no back end is named " + name);
    }

    public static void spin(long nanos) {
        long end = System.nanoTime() + nanos;
        while (System.nanoTime() < end) {
            Thread.onSpinWait();
        }
    }

    /** Returns a builder for an engine with these variants and the scalar ones. */
    public EngineBuilder builder(Path home) {
        EngineBuilder builder = Engines.quiet(home).backends(name);
        Internals.of(builder).backends.add(this);
        return builder;
    }

    @Override
    public String name() {
        return name;
    }

    @Override
    public Library open() {
        return this;
    }

    @Override
    public String description() {
        return "test variants";
    }

    @Override
    public String version() {
        return "1";
    }

    @Override
    @SuppressWarnings("unchecked")
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        return (List<Variant<K>>) (List<?>) variants.getOrDefault(family, List.of());
    }
}
