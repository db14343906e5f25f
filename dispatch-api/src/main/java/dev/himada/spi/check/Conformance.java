package dev.himada.spi.check;

import dev.himada.api.Storage;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Checks kernels against their family's reference, over its edge shapes and the input patterns. */
public final class Conformance {
    /** Shapes with more work than this take most of the time, so they do not get every pattern. */
    private static final int LIGHT_WORK = 4100;

    /** The sizes just below, at and just above an edge share the patterns among them. */
    private static final int SHARERS = 3;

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
        int turn = 0;
        for (Shape shape : family.edgeShapes(depth)) {
            for (InputPattern pattern : patterns(shape, depth, turn++ % SHARERS)) {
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

    private static List<InputPattern> patterns(Shape shape, Depth depth, int share) {
        List<InputPattern> patterns = new ArrayList<>();
        for (InputPattern pattern : InputPattern.values()) {
            boolean showsLostElement = pattern == InputPattern.INTEGERS || pattern == InputPattern.LAST_HOT;
            boolean inShare = depth == Depth.FULL && pattern.ordinal() % SHARERS == share;
            if (shape.work() <= LIGHT_WORK || showsLostElement || inShare) {
                patterns.add(pattern);
            }
        }
        return patterns;
    }
}
