package dev.himada.internal.conformance;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Hashes;
import dev.himada.internal.check.InputPattern;
import dev.himada.internal.check.MismatchException;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.check.Trial;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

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
     * @return a hash of all checked bits, which at one depth is the same for every exact variant on every storage
     * @throws MismatchException if the kernel gives a wrong result, writes where it may not, or throws
     */
    public static <K> long verify(Family<K> family, K kernel, Storage storage, Depth depth) throws MismatchException {
        return verify(family, kernel, Scratch.forChecks(storage), depth, () -> {});
    }

    /** Checks one kernel on a scratch, which it then closes. It runs {@code checkpoint} before each trial, which may throw to cancel. */
    public static <K> long verify(Family<K> family, K kernel, Scratch scratch, Depth depth, Runnable checkpoint)
            throws MismatchException {
        try (scratch) {
            Verdict verdict = verifyAll(family, Map.of("", kernel), scratch, depth, checkpoint)
                    .values()
                    .iterator()
                    .next();
            if (verdict.failure() != null) {
                throw verdict.failure();
            }
            return verdict.hash();
        }
    }

    /** Checks several named kernels, making each trial and its reference only once. */
    public static <K> Map<String, Verdict> verifyAll(
            Family<K> family, Map<String, K> kernels, Scratch scratch, Depth depth, Runnable checkpoint) {
        Map<String, Verdict> verdicts = new LinkedHashMap<>();
        for (String name : kernels.keySet()) {
            verdicts.put(name, new Verdict(0, null));
        }
        int turn = 0;
        int sound = kernels.size();
        for (Shape shape : family.edgeShapes(depth)) {
            for (InputPattern pattern : patterns(shape, depth, turn++ % SHARERS)) {
                if (sound == 0) {
                    return verdicts;
                }
                checkpoint.run();
                long seed = ((shape.m() * 1009 + shape.k()) * 100_003 + shape.n()) * 101 + pattern.ordinal();
                Trial<K> trial = family.trial(shape, scratch.begin(pattern, seed));
                for (Map.Entry<String, Verdict> entry : verdicts.entrySet()) {
                    try {
                        if (entry.getValue().failure() == null) {
                            long hash = trial.check(Objects.requireNonNull(kernels.get(entry.getKey())));
                            entry.setValue(
                                    new Verdict(Hashes.add(entry.getValue().hash(), hash), null));
                        }
                    } catch (MismatchException e) {
                        String where = family + " at size " + family.sizing().describe(shape) + " on "
                                + scratch.storage() + ", pattern " + pattern + ", seed " + seed + ": ";
                        entry.setValue(new Verdict(0, e.between(where, "")));
                        sound--;
                    }
                }
            }
        }
        return verdicts;
    }

    private static List<InputPattern> patterns(Shape shape, Depth depth, int share) {
        List<InputPattern> patterns = new ArrayList<>();
        for (InputPattern pattern : InputPattern.values()) {
            boolean showsLostElement = pattern == InputPattern.INTEGERS || pattern == InputPattern.LAST_HOT;
            boolean showsOrder = pattern == InputPattern.RANDOM;
            boolean inShare = depth == Depth.FULL && pattern.ordinal() % SHARERS == share;
            if (shape.work() <= LIGHT_WORK || showsLostElement || showsOrder || inShare) {
                patterns.add(pattern);
            }
        }
        return patterns;
    }
}
