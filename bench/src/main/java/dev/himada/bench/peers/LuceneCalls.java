package dev.himada.bench.peers;

import dev.himada.api.Storage;
import dev.himada.tools.workload.OperandsF32;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.Workload;
import java.util.Arrays;
import java.util.function.DoubleSupplier;
import java.util.logging.Level;
import java.util.logging.Logger;
import org.apache.lucene.util.VectorUtil;

/**
 * Calls Lucene's dot product on the same values as the plain loop. Lucene takes only whole arrays, so each row is
 * copied to its own.
 */
public final class LuceneCalls {
    /** Held here, because a logger that is collected forgets its level. */
    private static final Logger LOG = Logger.getLogger("org.apache.lucene");

    private LuceneCalls() {}

    public static boolean offers(Workload work) {
        return work.family().equals("dot.f32") || work.family().equals("score-dot.f32");
    }

    /** Returns a call that yields its result, or the last element of it. */
    public static DoubleSupplier of(Workload work) {
        if (work.operation().equals("dot")) {
            return dot(OperandsF32.seeded(work, Storage.HEAP));
        }
        requirePanama();
        float[][] queries = rows(work.m(), work.k(), 1);
        float[][] rows = rows(work.n(), work.k(), 2);
        float[] scores = new float[queries.length * rows.length];
        return () -> {
            for (int q = 0; q < queries.length; q++) {
                for (int r = 0; r < rows.length; r++) {
                    scores[q * rows.length + r] = VectorUtil.dotProduct(queries[q], rows[r]);
                }
            }
            return scores[scores.length - 1];
        };
    }

    static DoubleSupplier dot(OperandsF32 s) {
        requirePanama();
        return () -> VectorUtil.dotProduct(s.a, s.b);
    }

    private static float[][] rows(int count, int cols, int seed) {
        float[] values = RandomF32.array((long) count * cols, seed);
        float[][] rows = new float[count][];
        Arrays.setAll(rows, row -> Arrays.copyOfRange(values, row * cols, (row + 1) * cols));
        return rows;
    }

    /**
     * Fails unless Lucene runs its Vector API code, because a comparison with its scalar fallback would be unfair. No
     * public method tells which it runs, so this reads a private field.
     */
    static void requirePanama() {
        // Lucene would otherwise log its provider in every fork, in the middle of the progress line.
        LOG.setLevel(Level.WARNING);
        try {
            var field = VectorUtil.class.getDeclaredField("IMPL");
            field.setAccessible(true);
            String provider = field.get(null).getClass().getSimpleName();
            if (!provider.startsWith("Panama")) {
                throw new IllegalStateException("Lucene runs " + provider + ", not its Vector API code");
            }
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("cannot tell whether Lucene runs its Vector API code", e);
        }
    }
}
