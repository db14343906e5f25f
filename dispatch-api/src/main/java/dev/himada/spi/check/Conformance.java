package dev.himada.spi.check;

import dev.himada.api.Storage;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks kernels against their family's reference, over its edge shapes and the input patterns. */
public final class Conformance {
    /** A quick check gives shapes with more work than this only the patterns that expose a lost element. */
    private static final int QUICK_WORK = 4096;

    private static final List<InputPattern> ALL = List.of(InputPattern.values());
    private static final List<InputPattern> FEW = List.of(InputPattern.INTEGERS, InputPattern.LAST_HOT);

    private Conformance() {}

    /**
     * Checks one kernel. An {@link OutOfMemoryError} propagates.
     *
     * @throws MismatchException if the kernel gives a wrong result, writes where it may not, or throws
     */
    public static <K> void verify(Family<K> family, K kernel, Storage storage, Depth depth) throws MismatchException {
        verify(family, kernel, storage, depth, () -> {});
    }

    /** Checks one kernel, and runs {@code checkpoint} before each trial. It may throw to cancel. */
    public static <K> void verify(Family<K> family, K kernel, Storage storage, Depth depth, Runnable checkpoint)
            throws MismatchException {
        try (Scratch scratch = Scratch.forChecks(storage)) {
            MismatchException failure = verifyAll(family, Map.of("", kernel), scratch, depth, checkpoint)
                    .get("");
            if (failure != null) {
                throw failure;
            }
        }
    }

    /**
     * Checks several named kernels, making each trial and its reference only once.
     *
     * @return the first mismatch of each kernel that has one
     */
    public static <K> Map<String, MismatchException> verifyAll(
            Family<K> family, Map<String, K> kernels, Scratch scratch, Depth depth, Runnable checkpoint) {
        Map<String, MismatchException> failures = new LinkedHashMap<>();
        for (Shape shape : family.edgeShapes(depth)) {
            for (InputPattern pattern : depth == Depth.QUICK && shape.work() > QUICK_WORK ? FEW : ALL) {
                if (failures.size() == kernels.size()) {
                    return failures;
                }
                checkpoint.run();
                long seed = ((shape.m() * 1009 + shape.k()) * 100_003 + shape.n()) * 101 + pattern.ordinal();
                Trial<K> trial = family.trial(shape, scratch.begin(pattern, seed));
                for (Map.Entry<String, K> kernel : kernels.entrySet()) {
                    try {
                        if (!failures.containsKey(kernel.getKey())) {
                            trial.check(kernel.getValue());
                        }
                    } catch (MismatchException e) {
                        String where = family + " at size " + family.sizing().describe(shape) + " on "
                                + scratch.storage() + ", pattern " + pattern + ", seed " + seed + ": ";
                        failures.put(kernel.getKey(), e.between(where, ""));
                    }
                }
            }
        }
        return failures;
    }
}
