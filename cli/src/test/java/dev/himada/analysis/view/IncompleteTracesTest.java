package dev.himada.analysis.view;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.store.DamagedFileException;
import dev.himada.trace.CallEvent;
import dev.himada.trace.MachineEvent;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import jdk.jfr.Recording;
import org.junit.jupiter.api.Test;

class IncompleteTracesTest extends Views {
    private ViewAnswer ask(View view) throws IOException {
        query.baseline = new Plant().trace(folder);
        return switch (view) {
            case COMPARE -> answer(view, "dot", "dot");
            case IDLE_BETWEEN -> answer(view, "a", "a");
            default -> answer(view);
        };
    }

    @Test
    void everyViewOfAnEmptyTraceSaysWhatToRecord() throws IOException {
        for (View view : View.values()) {
            assertThat(ask(view).lacking()).as(view.label()).get().asString().containsIgnoringCase("record");
        }
    }

    @Test
    void everyAnswerFromASampledOrTruncatedTraceSaysSo() throws IOException {
        CallEvent call = plant.call("dot.f32", 0, 10);
        call.weight = 64;
        call.sequence = 7;
        for (View view : View.values()) {
            assertThat(ask(view).notes())
                    .as(view.label())
                    .anyMatch(note -> note.contains("sampled: it has one short call in 64"))
                    .anyMatch(note -> note.contains("truncated: at least 7 calls"));
        }
        assertThat(rows(View.TOP, "kernels")).containsExactly("dot.f32 | native-avx2 | 64 | 640 | 10 | 1");
    }

    @Test
    void aFileThatIsNoTraceIsRefusedWithItsCause() throws IOException {
        plant.call("dot.f32", 0, 10);
        byte[] whole = Files.readAllBytes(plant.write(folder));
        refused("hello".getBytes(StandardCharsets.UTF_8), "not a Flight Recorder recording");
        refused(new byte[0], "empty");
        refused(Arrays.copyOf(whole, 30), "cut off");
        refused(Arrays.copyOf(whole, whole.length - 1), "cut off");
        Arrays.fill(whole, 68, whole.length, (byte) 0x7f);
        refused(whole, "damaged");

        Path other = folder.resolve("other.jfr");
        try (Recording recording = new Recording()) {
            recording.start();
            recording.dump(other);
        }
        refused(Files.readAllBytes(other), "no Himada events");

        Plant newer = new Plant();
        newer.machine.version = 2;
        refused(Files.readAllBytes(newer.write(folder)), "trace format 2");
    }

    private void refused(byte[] content, String cause) throws IOException {
        Path file = Files.write(folder.resolve("bad.jfr"), content);
        assertThatThrownBy(() -> TraceFile.read(file))
                .isInstanceOf(DamagedFileException.class)
                .hasMessageContaining(cause);
    }

    @Test
    void aLostBeginningIsReportedThoughNoThreadHasAGap() throws IOException, InterruptedException {
        Path file = folder.resolve("whole.jfr");
        try (Recording recording = new Recording()) {
            recording.enable("jdk.ActiveRecording");
            recording.start();
            Thread.sleep(200);
            // A dump ends a chunk.
            recording.dump(file);
            new MachineEvent().commit();
            recording.dump(file);
        }
        assertThat(TraceFile.read(file).caveats()).isEmpty();

        byte[] whole = Files.readAllBytes(file);
        int firstChunk = (int) ByteBuffer.wrap(whole).getLong(8);
        Files.write(file, Arrays.copyOfRange(whole, firstChunk, whole.length));
        assertThat(TraceFile.read(file).caveats()).singleElement().asString().contains("truncated: its first");
    }

    @Test
    void aFullRecordingStartedBesideASampledOneIsNotSampled() throws IOException {
        plant.machine.sample = 1024;
        plant.call("dot.f32", 10, 10).weight = 1024;
        plant.add(new MachineEvent(), 5000, 0).sample = 1;
        plant.call("dot.f32", 6000, 10);
        assertThat(answer(View.TOP).notes()).isEmpty();
        assertThat(rows(View.TOP, "kernels")).containsExactly("dot.f32 | native-avx2 | 1 | 10 | 10 | 1");
    }
}
