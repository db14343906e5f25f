package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThatCode;

import dev.himada.Sweep;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.ops.Families;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import net.jqwik.api.Tag;

/** Checks every variant at shapes that no list of edges foresaw. Outside the sweep, each try takes a quarter of the families. */
@Tag(Sweep.TAG)
class RandomShapesTest {
    @Property(seed = "1", tries = 12, shrinking = ShrinkingMode.OFF)
    void conformsAtAnyShape(@ForAll InputPattern pattern, @ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        long turn = seed;
        for (Family<?> family : Families.all()) {
            Shape shape = switch (family.sizing().dimensions()) {
                case 1 -> Shape.vector(side(100_000, random));
                case 2 -> Shape.rows(side(60, random), side(family.name().startsWith("gram") ? 100 : 3000, random));
                default -> new Shape(side(100, random), side(600, random), side(300, random));
            };
            Storage storage = SelfTest.STORAGES.get(random.nextInt(SelfTest.STORAGES.size()));
            if (Sweep.ON || turn++ % 4 == 0) {
                try (Scratch scratch = Scratch.forChecks(storage)) {
                    check(family, shape, scratch.begin(pattern, seed));
                }
            }
        }
    }

    /** Each order of magnitude is as likely as the next. */
    private static long side(int longest, SplittableRandom random) {
        return (long) Math.pow(longest, random.nextDouble());
    }

    private static <K> void check(Family<K> family, Shape shape, Scratch scratch) {
        Trial<K> trial = family.trial(shape, scratch);
        Subjects.all()
                .kernels(family, scratch.storage())
                .forEach((name, kernel) -> assertThatCode(() -> trial.check(kernel))
                        .as("%s %s %s at %s", family, name, scratch.storage(), shape)
                        .doesNotThrowAnyException());
    }
}
