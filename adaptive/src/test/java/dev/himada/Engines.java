package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Prefilter;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.NativeCopies;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.score.ScoreKernel;
import dev.himada.ops.score.SearchRequest;
import dev.himada.store.AdaptLog;
import dev.himada.store.LogEvent;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.IntStream;

/** Helpers for tests of whole engines. */
public final class Engines {
    private Engines() {}

    /** Returns a builder for an engine that tunes only what a test uses. */
    public static EngineBuilder quiet(Path home) {
        return AdaptiveEngine.builder().home(home).startupBudget(Duration.ZERO);
    }

    public static Explanation.Candidate candidate(Explanation explanation, String name) {
        return explanation.candidates().stream()
                .filter(one -> one.name().equals(name))
                .findFirst()
                .orElseThrow();
    }

    /** Returns a home's log without its accounts, since a run leaves those only if its calls took long enough. */
    public static List<LogEvent> decisions(Path home) throws IOException {
        return AdaptLog.read(home.resolve("adapt.json")).stream()
                .filter(event -> event.account().isEmpty())
                .toList();
    }

    /** Repeats an action until a condition holds, and fails after a minute. */
    public static void repeatUntil(BooleanSupplier condition, Runnable action) {
        long deadline = System.nanoTime() + 60_000_000_000L;
        while (!condition.getAsBoolean()) {
            assertThat(deadline - System.nanoTime()).as("time left to wait").isPositive();
            action.run();
        }
    }

    public static void await(BooleanSupplier condition) {
        repeatUntil(condition, () -> LockSupport.parkNanos(2_000_000));
    }

    /** Returns small integers, whose sums and products are exact. */
    public static float[] integers(int length, long seed) {
        Random random = new Random(seed);
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextInt(9) - 4;
        }
        return values;
    }

    public static float dot(float[] a, float[] b) {
        return (float)
                IntStream.range(0, a.length).mapToDouble(i -> a[i] * b[i]).sum();
    }

    /** Returns the kernel of a search of middling size. */
    public static ScoreKernel kernel(AdaptiveEngine engine, Family<ScoreKernel> family, Storage storage) {
        return engine.table.select(family, storage, 1, 32, 20_000).kernel;
    }

    /** Returns what the first stage of a search makes of each row. */
    public static float[] bounds(AdaptiveEngine engine, Metric metric, Floats query, Prefilter prefilter) {
        EncodedRows rows = prefilter.rows();
        float[] bounds = new float[rows.rows()];
        SearchRequest.of(metric, Views.memory(query), Views.offset(query), 0, 1, Corpus.of(rows))
                .scoreAll(Memory.of(bounds), 0, 0)
                .runOn(engine.table.select(
                                FamiliesEncoded.score(rows.format()), Storage.MIXED, 1, rows.cols(), rows.rows())
                        .kernel);
        return bounds;
    }

    public static Floats offHeap(Arena arena, float... values) {
        return Floats.of(NativeCopies.of(arena, values));
    }

    public static DispatchTable table(AdaptiveEngine engine) {
        return engine.table;
    }
}
