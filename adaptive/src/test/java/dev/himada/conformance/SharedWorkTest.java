package dev.himada.conformance;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.ops.FamiliesF32;
import java.lang.foreign.Arena;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** Holds the drivers of every family to the threads that they may use. They are the same for each back end and type. */
class SharedWorkTest {
    private static final int POOL = 6;

    /** Families of one class share a driver, but each routine has its own. */
    static List<Family<?>> families() {
        Set<Object> drivers = new HashSet<>();
        return Families.all().stream()
                .filter(family -> family.element() != Element.F64)
                .filter(family -> drivers.add(family.allocates() ? family : family.getClass()))
                .toList();
    }

    @ParameterizedTest
    @MethodSource("families")
    void aKernelBuiltForSomeOfThePoolsThreadsUsesNoMore(Family<?> family) throws MismatchException {
        try (Scratch scratch = Scratch.forTiming(Storage.HEAP)) {
            assertThat(threadsUsed(family, 3, scratch)).isBetween(family.name().startsWith("sort") ? 1 : 2, 3);
        }
    }

    /** A solver first copies confined memory to the heap, where its threads may work on it. */
    static List<Family<?>> familiesThatWorkInPlace() {
        return families().stream().filter(family -> family != FamiliesF32.SOLVE).toList();
    }

    @ParameterizedTest
    @MethodSource("familiesThatWorkInPlace")
    void confinedMemoryStaysOnItsThread(Family<?> family) throws MismatchException {
        try (Arena arena = Arena.ofConfined();
                Scratch scratch = Scratch.forChecks(Storage.OFF_HEAP, arena)) {
            assertThat(threadsUsed(family, POOL, scratch)).isEqualTo(1);
        }
    }

    /** Checks a large call. Its helpers are recruited but never run, so the same ones are idle for each of its steps. */
    private static <K> int threadsUsed(Family<K> family, int limit, Scratch scratch) throws MismatchException {
        Shape shape = switch (family.sizing().dimensions()) {
            case 1 -> Shape.vector(140_001);
            case 2 -> Shape.rows(1100, 70);
            default -> family.sizing().shape(96);
        };
        Set<Runnable> recruited = new HashSet<>();
        try (Workers pool = new Workers(POOL, recruited::add)) {
            Variant<K> variant = Subjects.libraries().get("scalar").variants(family, pool.limitedTo(limit)).stream()
                    .reduce((first, next) ->
                            next.traits().threads() > first.traits().threads() ? next : first)
                    .orElseThrow();
            assertThat(variant.traits().threads()).isLessThanOrEqualTo(limit);
            family.trial(shape, scratch.begin(InputPattern.RANDOM, 1))
                    .check(variant.kernels().apply(scratch.storage()));
        }
        return 1 + recruited.size();
    }
}
