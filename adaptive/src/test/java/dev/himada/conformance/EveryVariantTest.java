package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import dev.himada.Sweep;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

/**
 * Holds every variant of every family to its reference, and the exact ones to the pinned bits. Registering a variant is
 * enough to bring it here. The core f32 families get every edge shape on the heap, and the quick ones against guard pages.
 * In the {@link Sweep}, all families do, and get every edge shape in front of a guard page too.
 */
class EveryVariantTest {
    private static final int ONES = 1 << 25;

    private static final List<Family<?>> THOROUGH = Sweep.ON
            ? Families.all()
            : Families.core().stream()
                    .filter(family -> family.element() == Element.F32)
                    .toList();

    /** A back end that failed to open would pass every other test here, by having no kernels to check. */
    @Test
    void noBackEndIsMissingButAnOptionalBlas() {
        assertThat(Subjects.libraries())
                .as("the back ends that opened, unlike %s", Subjects.unavailable())
                .containsKeys("scalar", "vector", "native");
    }

    @Test
    void theLastResortServesEveryFamily() {

        assertThat(Families.all())
                .allMatch(family -> !Subjects.libraries()
                        .get("scalar")
                        .variants(family, Workers.NONE)
                        .isEmpty());
    }

    @TestFactory
    @Execution(ExecutionMode.CONCURRENT)
    @Tag(Sweep.TAG)
    Stream<DynamicTest> conforms() {
        return SelfTest.STORAGES.stream()
                .flatMap(kind -> each(checkedOn(kind), List.of(kind), (family, storage) -> {
                    boolean full = storage == Storage.HEAP && THOROUGH.contains(family);
                    verify(family, Scratch.forChecks(storage), full ? Depth.FULL : Depth.QUICK);
                }));
    }

    /** A routine's driver is the same on every storage, and its steps are checked on each in their own families. */
    private static List<Family<?>> checkedOn(Storage storage) {
        return Families.all().stream()
                .filter(family -> Sweep.ON
                        || !family.allocates()
                        || storage == (family.element() == Element.F32 ? Storage.HEAP : Storage.MIXED))
                .toList();
    }

    @TestFactory
    @Execution(ExecutionMode.CONCURRENT)
    @EnabledOnOs({OS.LINUX, OS.MAC})
    @Tag(Sweep.TAG)
    Stream<DynamicTest> staysInsideItsOperands() {
        return each(THOROUGH, List.of(Storage.OFF_HEAP, Storage.MIXED), (family, storage) -> {
            for (GuardPages.Side side : GuardPages.Side.values()) {
                // Overruns depend on the length of the tail, so one combination sweeps them all.
                boolean sweep = Sweep.ON && side == GuardPages.Side.BEHIND && storage == Storage.OFF_HEAP;
                try (GuardPages pages = new GuardPages(side)) {
                    verify(family, Scratch.forChecks(storage, pages), sweep ? Depth.FULL : Depth.QUICK);
                }
            }
        });
    }

    /** A kernel must do so before the engine gives it its first call. */
    @TestFactory
    @Execution(ExecutionMode.CONCURRENT)
    Stream<DynamicTest> givesTheKnownAnswers() {
        return each(Families.all(), SelfTest.STORAGES, EveryVariantTest::checkKnownAnswers);
    }

    private static <K> void checkKnownAnswers(Family<K> family, Storage storage) {
        Subjects.all()
                .kernels(family, storage)
                .forEach((name, kernel) -> assertThatCode(
                                () -> family.checkKnownAnswer(kernel, storage, name.contains("-exact")))
                        .as(name)
                        .doesNotThrowAnyException());
    }

    /** The tuner checks each variant on the operands that it times, which repeat and are only sampled. */
    @TestFactory
    @Execution(ExecutionMode.CONCURRENT)
    @Tag(Sweep.TAG)
    Stream<DynamicTest> passesOnTimingOperands() {
        // Trials are written once for both types.
        List<Family<?>> families = Families.all().stream()
                .filter(family -> Sweep.ON || family.element() != Element.F64)
                .toList();
        return each(families, List.of(Storage.MIXED), EveryVariantTest::verifyTimed);
    }

    private static <K> void verifyTimed(Family<K> family, Storage storage) {
        List<Shape> shapes = switch (family.sizing().dimensions()) {
            case 1 -> List.of(Shape.vector(0), Shape.vector(40_001));
            case 2 ->
                List.of(
                        Shape.rows(0, 0),
                        Shape.rows(70, 500),
                        Shape.rows(1, family.name().startsWith("gram") ? 200 : 40_001));
            default -> List.of(new Shape(0, 0, 0), new Shape(5, 3, 4), new Shape(2, 100, 400));
        };
        for (Shape shape : shapes) {
            try (Scratch scratch = Scratch.forTiming(storage)) {
                Trial<K> trial = family.trial(shape, scratch);
                Subjects.all()
                        .kernels(family, storage)
                        .forEach((name, kernel) -> assertThatCode(() -> trial.check(kernel))
                                .as("%s %s at %s", family, name, shape)
                                .doesNotThrowAnyException());
            }
        }
    }

    /** One running f32 total would stop growing at 2^24. The storage kinds share their source, so only the sweep takes all. */
    @Test
    @Tag(Sweep.TAG)
    void aLongRunOfOnesSumsExactly() {
        float[] array = new float[ONES];
        Arrays.fill(array, 1);
        try (Arena arena = Arena.ofShared()) {
            Memory offHeap = Memory.of(NativeCopies.of(arena, array), Element.F32);
            for (Storage storage : Sweep.ON ? SelfTest.STORAGES : List.of(Storage.HEAP)) {
                Object a =
                        storage == Storage.OFF_HEAP ? offHeap : Memory.of(array).base(storage);
                Object b = storage == Storage.MIXED ? offHeap : a;
                Subjects.all()
                        .kernels(FamiliesF32.SUM, storage)
                        .forEach((name, sum) -> assertThat(sum.reduce(a, 0, a, 0, ONES))
                                .as("sum by %s on %s", name, storage)
                                .isEqualTo(ONES));
                Subjects.all()
                        .kernels(FamiliesF32.DOT, storage)
                        .forEach((name, dot) -> assertThat(dot.reduce(a, 0, b, 0, ONES))
                                .as("dot by %s on %s", name, storage)
                                .isEqualTo(ONES));
            }
        }
    }

    private static Stream<DynamicTest> each(
            List<Family<?>> families, List<Storage> storages, BiConsumer<Family<?>, Storage> check) {
        return families.stream()
                .flatMap(family -> storages.stream()
                        .filter(storage ->
                                !Subjects.all().kernels(family, storage).isEmpty())
                        .map(storage -> dynamicTest(family + " " + storage, () -> check.accept(family, storage))));
    }

    private static void verify(Family<?> family, Scratch scratch, Depth depth) {
        List<String> failures = new ArrayList<>();
        try (scratch) {
            for (SelfTest.Result result : Subjects.all().check(family, scratch, depth)) {
                String name = result.variant().name();
                String hash = PinnedHashes.text(result.verdict().hash());
                if (result.verdict().failure() != null) {
                    failures.add(name + ": " + result.verdict().failure().getMessage());
                } else if (result.variant().traits().exact() && !hash.equals(PinnedHashes.of(family, depth))) {
                    failures.add(name + ": " + PinnedHashes.key(family, depth) + " on " + result.storage() + " is "
                            + hash + " but is pinned as " + PinnedHashes.of(family, depth));
                }
            }
        }
        assertThat(failures).isEmpty();
    }
}
