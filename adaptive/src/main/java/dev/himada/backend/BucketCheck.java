package dev.himada.backend;

import dev.himada.api.Storage;
import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Holds a user's kernel to the reference at the shape of a bucket's calls, and at the largest and most skewed that they could have. */
public final class BucketCheck {
    /**
     * A check needs about this many times the operands' memory: it keeps a copy of each, and a row of doubles while
     * filling one.
     */
    private static final int COPIES = 4;

    private BucketCheck() {}

    /** Returns false, and checks nothing, if the operands would not fit the scratch memory. */
    public static <K> boolean run(
            Family<K> family, K kernel, Storage storage, Shape usual, long scratchBytes, Runnable checkpoint)
            throws MismatchException {
        Set<Shape> shapes = new LinkedHashSet<>(List.of(usual));
        shapes.addAll(family.sizing().extremes(usual));
        int copies = family instanceof CustomDescriptor ? 1 : COPIES;
        if (shapes.stream().anyMatch(shape -> copies * family.bytes(shape) > scratchBytes)) {
            return false;
        }
        for (Shape shape : family.sizing().mostSkewed(usual)) {
            // A very skewed product has far larger operands than any usual one of its bucket.
            Shape fitted = shape;
            while (copies * family.bytes(fitted) > scratchBytes) {
                fitted = fitted.halved();
            }
            shapes.add(fitted);
        }
        for (Shape shape : shapes) {
            // Random values would hide a dropped tail from a maximum, so the last element decides the second check.
            for (InputPattern pattern : List.of(InputPattern.RANDOM, InputPattern.LAST_HOT)) {
                checkpoint.run();
                try (Scratch scratch = Scratch.forLargeChecks(storage)) {
                    family.trial(shape, scratch.begin(pattern, shape.n() + pattern.ordinal()))
                            .check(kernel);
                } catch (MismatchException e) {
                    throw e.between(family + " at size " + family.sizing().describe(shape) + ": ", "");
                }
            }
        }
        return true;
    }
}
