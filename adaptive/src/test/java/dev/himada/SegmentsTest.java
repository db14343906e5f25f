package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.Bytes;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Operands that could crash native code, on one thread and on several. */
class SegmentsTest {
    private static final int LENGTH = 1 << 18;

    @TempDir
    Path home;

    private AdaptiveEngine engine(String variant, Storage storage) {
        EngineBuilder builder = Engines.quiet(home).backends("native").frozen(true);
        String pin = variant;
        if (variant.equals("threaded")) {
            try (AdaptiveEngine probe = builder.start()) {
                pin = probe.variants("negate.f32").getLast();
            }
        }
        AdaptiveEngine engine = builder.pin("negate.f32", pin).start();
        engine.tune("negate.f32", storage, LENGTH);
        assertThat(engine.selectedName("negate.f32", storage, LENGTH)).startsWith(pin);
        return engine;
    }

    @ParameterizedTest
    @ValueSource(strings = {"scalar", "native", "threaded"})
    void aConfinedSegmentWorksForItsOwnerAloneAndUntilItIsClosed(String variant) {
        try (AdaptiveEngine engine = engine(variant, Storage.OFF_HEAP)) {
            Floats values;
            try (Arena arena = Arena.ofConfined()) {
                values = Floats.of(arena.allocate(MemoryLayout.sequenceLayout(LENGTH, ValueLayout.JAVA_FLOAT)));
                values.set(LENGTH - 1, 2);
                engine.negate(values, values);
                assertThat(values.get(LENGTH - 1)).isEqualTo(-2);
                assertThatThrownBy(() -> CompletableFuture.runAsync(() -> engine.negate(values, values))
                                .join())
                        .hasCauseInstanceOf(WrongThreadException.class);
            }
            assertThatThrownBy(() -> engine.negate(values, values)).isInstanceOf(IllegalStateException.class);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"scalar", "native", "threaded"})
    void closingASharedArenaDuringCallsThrows(String variant) {
        try (AdaptiveEngine engine = engine(variant, Storage.SHARED)) {
            Arena arena = Arena.ofShared();
            Floats values = Floats.of(arena.allocate(MemoryLayout.sequenceLayout(LENGTH, ValueLayout.JAVA_FLOAT)));
            AtomicInteger calls = new AtomicInteger();
            CompletableFuture<Void> caller = CompletableFuture.runAsync(() -> {
                while (calls.incrementAndGet() > 0) {
                    engine.negate(values, values);
                }
            });
            Engines.await(() -> calls.get() > 10);
            Engines.repeatUntil(() -> !arena.scope().isAlive(), () -> {
                try {
                    arena.close();
                } catch (IllegalStateException heldByADowncall) {
                    Thread.yield();
                }
            });
            assertThatThrownBy(caller::join).hasCauseInstanceOf(IllegalStateException.class);
        }
    }

    /** Only the sweep reads every page. Otherwise the rows lie 256 MiB apart. */
    @Test
    @Tag(Sweep.TAG)
    void aMappedFileAboveTwoGibibytes() throws IOException {
        long bytes = (1L << 31) + (1 << 20);
        try (AdaptiveEngine engine = Engines.quiet(home).start();
                Arena arena = Arena.ofShared();
                FileChannel file = FileChannel.open(
                        home.resolve("sparse"),
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.READ,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.SPARSE)) {
            engine.pause();
            MemorySegment mapped = file.map(FileChannel.MapMode.READ_WRITE, 0, bytes, arena);
            Floats all = Floats.of(mapped);
            int stride = Sweep.ON ? 256 : 1 << 26;
            int rows = (int) ((all.length() - 256) / stride + 1);
            all.set((rows - 1L) * stride + 255, 2);
            float[] query = new float[256];
            query[255] = 3;
            int[] ids = new int[1];
            float[] scores = new float[1];
            engine.topK(
                    Metric.DOT, Floats.of(query), FloatCorpus.of(FloatMatrix.of(all, rows, 256, stride)), ids, scores);
            assertThat(ids).containsExactly(rows - 1);
            assertThat(scores).containsExactly(6);
            if (Sweep.ON) {
                assertThat(engine.indexOf(Bytes.of(mapped.asReadOnly()), (byte) 0x40))
                        .isGreaterThan(bytes - 5);
            }
        }
    }

    @Test
    void aSettingKeepsMappedFilesOutOfNativeCode() {
        try (AdaptiveEngine engine =
                Engines.quiet(home).backends("native").nativeOnMapped(false).start()) {
            engine.tune("dot.f32", Storage.MAPPED, 4096);
            assertThat(engine.selectedName("dot.f32", Storage.MAPPED, 4096)).startsWith("scalar");
        }
    }

    @Test
    void aSegmentOverAnyKindOfArrayIsUsedInPlace() {
        try (AdaptiveEngine engine = engine("native", Storage.MIXED)) {
            for (MemorySegment whole : List.of(
                    MemorySegment.ofArray(new long[LENGTH]),
                    MemorySegment.ofArray(new byte[8 * LENGTH]),
                    MemorySegment.ofArray(new float[2 * LENGTH]))) {
                MemorySegment in = whole.asSlice(12, 4L * LENGTH);
                in.set(ValueLayout.JAVA_FLOAT_UNALIGNED, 0, 2);
                Floats out =
                        Floats.of(MemorySegment.ofArray(new int[LENGTH + 1]).asSlice(4));
                engine.negate(Floats.of(in.asReadOnly()), out);
                assertThat(out.get(0)).isEqualTo(-2);
            }
        }
    }
}
