package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptiveEngine;
import dev.himada.Engines;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Parameter;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every configuration of a variant keeps the contract, and an exact one its bits. */
class ConfigurationsTest {
    @TempDir
    Path home;

    @ParameterizedTest
    @CsvSource({
        "matmul.f32, 210, 1030, 700",
        "matmul.f64, 197, 600, 420",
        "matmul-packed.f32, 130, 777, 300",
        "dot.f32, 1, 1, 200001",
        "softmax.f32, 37, 1, 2100"
    })
    void seededConfigurationsAreRight(String name, long m, long k, long n) throws MismatchException {
        try (AdaptiveEngine engine = Engines.quiet(home).backends("native").start();
                Workers workers = new Workers(7, null)) {
            check(engine, workers, Families.named(name), new Shape(m, k, n));
        }
    }

    private static <K> void check(AdaptiveEngine engine, Workers workers, Family<K> family, Shape shape)
            throws MismatchException {
        Random random = new Random(shape.m());
        Set<Long> exactBits = new HashSet<>();
        Backend.Library library = Internals.of(engine).libraries().getLast();
        for (Variant<K> plain : library.variants(family, workers)) {
            for (int i = 0; plain.traits().threads() > 1 && i < 4; i++) {
                Variant<K> variant = plain;
                for (Parameter parameter : plain.parameters()) {
                    variant = variant.at(
                            parameter.name(),
                            parameter
                                    .values()
                                    .get(random.nextInt(parameter.values().size())));
                }
                assertThat(plain.named(variant.name()).parameters()).isEqualTo(variant.parameters());
                try (Scratch scratch = Scratch.forLargeChecks(Storage.HEAP)) {
                    long bits = family.trial(shape, scratch.begin(InputPattern.RANDOM, 1))
                            .check(variant.kernels().apply(Storage.HEAP));
                    if (variant.traits().exact()) {
                        exactBits.add(bits);
                    }
                }
            }
        }
        assertThat(exactBits).hasSize(1);
    }

    @Test
    void aPinMayNameAConfigurationAndAPlainNameMeansTheUsualOne() {
        for (String pin : new String[] {"scalar-mt", "scalar/b-block:128", "scalar-mt/split:rows/kc:128"}) {
            try (AdaptiveEngine engine = Engines.quiet(home)
                    .backends("scalar")
                    .threads(2)
                    .frozen(true)
                    .pin("matmul.f32", pin)
                    .start()) {
                float[] c = new float[4];
                engine.matmul(new float[] {1, 2, 3, 4}, new float[] {1, 0, 0, 2}, c, 2);
                Explanation explanation = engine.explain("matmul.f32", Storage.HEAP, 2);
                assertThat(explanation.selected()).isEqualTo(pin);
                assertThat(c).containsExactly(1, 4, 3, 8);
                assertThat(engine.variants("matmul.f32")).containsExactly("scalar", "scalar-mt");
            }
        }
    }

    @Test
    void aPinMayGiveUsualValuesAndAnyOrder() {
        Map.of(
                        "scalar-mt/threads:2", "scalar-mt",
                        "scalar-mt/kc:128/threads:2/split:rows", "scalar-mt/split:rows/kc:128")
                .forEach((pin, name) -> {
                    try (AdaptiveEngine engine = Engines.quiet(home)
                            .backends("scalar")
                            .threads(2)
                            .frozen(true)
                            .pin("matmul.f32", pin)
                            .start()) {
                        assertThat(engine.explain("matmul.f32", Storage.HEAP, 2).selected())
                                .isEqualTo(name);
                    }
                });
    }
}
