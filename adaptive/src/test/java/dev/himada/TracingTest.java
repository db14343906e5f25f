package dev.himada;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.thermal.Sensor;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import jdk.jfr.Recording;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordingFile;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TracingTest {
    @TempDir
    Path home;

    private List<RecordedEvent> record(String sample, Runnable work) throws IOException {
        Path file = home.resolve("run.jfr");
        try (Recording recording = new Recording()) {
            if (sample != null) {
                recording.enable("dev.himada.Call").with("sample", sample);
            }
            recording.start();
            work.run();
            recording.dump(file);
        }
        return RecordingFile.readAllEvents(file).stream()
                .sorted(Comparator.comparing(RecordedEvent::getStartTime))
                .toList();
    }

    private static List<String> fields(List<RecordedEvent> events, String type, String... names) {
        return events.stream()
                .filter(event -> event.getEventType().getName().equals("dev.himada." + type))
                .map(event -> Stream.of(names)
                        .map(name -> String.valueOf((Object) event.getValue(name)))
                        .collect(Collectors.joining(" ")))
                .toList();
    }

    @Test
    void aRecordingThatStartsLaterSeesEveryCallInItsOperation() throws IOException {
        try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
            engine.dot(new float[8], new float[8]);
            engine.tune();
            Operation idle = engine.span("not recorded");
            List<RecordedEvent> events = record("1", () -> {
                try (var unused = engine.span("outer")) {
                    engine.dot(new float[8], new float[8]);
                    try (var inner = engine.span("inner")) {
                        engine.matmul(new double[6], new double[12], new double[8], 2, 3, 4);
                    }
                }
                engine.sum(new float[5]);
            });

            assertThat(fields(events, "Call", "family", "shape", "flops", "bytes", "operation", "sequence"))
                    .containsExactly(
                            "dot.f32 8 16 64 outer 0", "matmul.f64 2x3x4 48 208 inner 1", "sum.f32 5 5 20 null 2");
            List<String> ids = fields(events, "Operation", "id");
            assertThat(fields(events, "Operation", "name", "parentId"))
                    .containsExactly("outer 0", "inner " + ids.getFirst());
            assertThat(fields(events, "Machine", "sample")).contains("1");
            assertThat(engine.span("after")).isSameAs(idle);
        }
    }

    @Test
    void aSearchWithABucketForItsKRecordsThatK() throws IOException {
        try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
            FloatCorpus corpus = FloatCorpus.of(FloatMatrix.of(Engines.integers(600, 1), 300, 2));
            engine.tune();
            List<RecordedEvent> events = record("1", () -> {
                engine.topK(Metric.DOT, Floats.of(new float[] {1, 2}), corpus, new int[200], new float[200]);
                engine.topK(Metric.DOT, Floats.of(new float[] {1, 2}), corpus, new int[10], new float[10]);
            });
            assertThat(fields(events, "Call", "shape")).containsExactly("1x2x300x200", "1x2x300");
        }
    }

    @Test
    void anOrdinaryRecordingSamplesShortCallsAndKeepsLongOnes() throws IOException {
        List<RecordedEvent> events = record(null, () -> {
            try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
                float[] values = new float[100];
                IntStream.range(0, 2048).forEach(unused -> engine.sum(values));
                engine.sum(new float[1 << 19]);
            }
        });
        assertThat(fields(events, "Call", "shape", "weight")).containsExactly("100 1024", "100 1024", "524288 1");
    }

    @Test
    void racesSwitchesHeatAndBuffersAreRecorded() throws IOException {
        EngineBuilder builder = Engines.quiet(home).backends("scalar").device("cpu");
        Internals.of(builder).sensor = () -> Sensor.Reading.of(79);
        List<RecordedEvent> events = record("1", () -> {
            try (AdaptiveEngine engine = builder.start()) {
                engine.tune("abs.f32", Storage.HEAP, 1000);
                Engines.await(() -> Internals.of(engine).readPressure().level().isPresent());
                engine.device().allocateFloats(1, 1024).close();
            }
        });
        // The process-wide engine may be tuning other families.
        assertThat(fields(events, "Tuning", "family", "shape", "timings"))
                .filteredOn(race -> race.startsWith("abs"))
                .singleElement()
                .asString()
                .matches("abs.f32 1000 scalar=[0-9.]+");
        assertThat(fields(events, "Adaptation", "family", "kernelAfter", "reason"))
                .contains("abs.f32 scalar startup(fastest of 1)");
        assertThat(fields(events, "Temperature", "source", "celsius", "pressure"))
                .contains("cpu 79.0 30");
        assertThat(fields(events, "Allocation", "bytes", "released")).containsExactly("4096 false", "4096 true");
        assertThat(fields(events, "Call", "family"))
                .as("the tuner's calls are not the user's")
                .isEmpty();
    }

    @Test
    void callsThatThrowAndOperationsClosedOutOfOrderLeaveLaterOnesRight() throws Exception {
        try (AdaptiveEngine engine = Engines.quiet(home).backends("scalar").start()) {
            engine.tune();
            Arena arena = Arena.ofConfined();
            Floats gone = Engines.offHeap(arena, 1, 2, 3);
            arena.close();
            List<RecordedEvent> events = record("1", () -> {
                Operation first = engine.span("first");
                Operation second = engine.span("second");
                first.close();
                IntStream.range(0, 40)
                        .forEach(unused ->
                                assertThatThrownBy(() -> engine.sum(gone)).isInstanceOf(IllegalStateException.class));
                engine.max(new float[3]);
                CompletableFuture.runAsync(second::close).join();
                second.close();
                engine.min(new float[3]);
            });
            assertThat(fields(events, "Call", "family", "operation")).containsExactly("max.f32 second", "min.f32 null");
            assertThat(fields(events, "Operation", "name")).containsExactly("first", "second");
        }
    }
}
