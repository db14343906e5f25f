package dev.himada.cli.demo;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.reduce.Reduction;
import java.util.List;

/** Slows one variant of the f32 dot product on demand, by making it do its work several times. */
final class SlowdownInjector {
    static final int FACTOR = 4;

    private volatile String slowed = "";

    void apply(String variant) {
        slowed = variant;
    }

    Backend.Library wrap(Backend.Library library) {
        return new Backend.Library() {
            @Override
            public String description() {
                return library.description();
            }

            @Override
            public String version() {
                return library.version();
            }

            @Override
            @SuppressWarnings("unchecked") // K is the contract of the dot product when the family is that one.
            public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
                return family != FamiliesF32.DOT
                        ? library.variants(family, workers)
                        : library.variants(FamiliesF32.DOT, workers).stream()
                                .map(variant -> (Variant<K>) wrap(variant))
                                .toList();
            }
        };
    }

    private Variant<Reduction<Object>> wrap(Variant<Reduction<Object>> variant) {
        return new Variant<>(variant.name(), variant.traits(), variant.suits(), variant.favoured(), storage -> {
            Reduction<Object> kernel = variant.kernels().apply(storage);
            return kernel == null
                    ? null
                    : (a, aOffset, b, bOffset, n) -> {
                        double total = 0;
                        int times = variant.name().equals(slowed) ? FACTOR : 1;
                        for (int i = 0; i < times; i++) {
                            total += kernel.reduce(a, aOffset, b, bOffset, n) / times;
                        }
                        return total;
                    };
        });
    }
}
