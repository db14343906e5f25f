package dev.himada.hardening;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import dev.himada.ops.Families;
import java.util.List;

/** Calls that check their own results. */
final class Work {
    private Work() {}

    static Shape shape(Family<?> family, boolean large) {
        return switch (family.sizing().dimensions()) {
            case 1 -> Shape.vector(large ? 70_001 : 333);
            case 2 -> large ? Shape.rows(140, 500) : Shape.rows(7, 41);
            default -> large ? new Shape(70, 60, 90) : new Shape(5, 19, 21);
        };
    }

    /** Makes one call of any family as the engine's methods do, and holds it to the family's reference. */
    static <K> void call(AdaptiveEngine engine, Family<K> family, Storage storage, Shape shape, long seed)
            throws MismatchException {
        try (Scratch scratch = Scratch.forChecks(storage)) {
            Trial<K> trial = family.trial(shape, scratch.begin(InputPattern.RANDOM, seed));
            var metered = Internals.of(engine)
                    .table()
                    .select(family, storage, family.sizing().bucket(shape), shape.m(), shape.k(), shape.n());
            trial.check(metered.kernel);
        }
    }

    static void everyFamily(AdaptiveEngine engine) throws MismatchException {
        for (Family<?> family : Families.all()) {
            call(engine, family, Storage.HEAP, shape(family, false), 1);
        }
    }

    /** Goes through the public methods, on whole numbers, so that every variant must give the same answer. */
    static void exact(AdaptiveEngine engine, int side, int seed) {
        float[] a = new float[side * side];
        float[] shift = new float[a.length];
        float[] c = new float[a.length];
        long sum = 0;
        long squares = 0;
        for (int i = 0; i < a.length; i++) {
            a[i] = Math.floorMod(i * 31 + seed, 7) - 3;
            sum += (long) a[i];
            squares += (long) (a[i] * a[i]);
        }
        for (int i = 0; i < side; i++) {
            shift[i * side + (i + 1) % side] = 1;
        }
        engine.matmul(a, shift, c, side);
        for (int i = 0; i < a.length; i++) {
            require(c[i - i % side + (i + 1) % side] == a[i], "matmul");
        }
        require(engine.sum(c) == sum, "sum");
        require(engine.compute(a, a) == squares, "dot");
    }

    static void require(boolean right, String what) {
        if (!right) {
            throw new AssertionError("wrong: " + what);
        }
    }

    static List<String> ownThreads() {
        return Thread.getAllStackTraces().keySet().stream()
                .map(Thread::getName)
                .filter(name -> name.startsWith("himada"))
                .toList();
    }
}
