package dev.himada.cli.trace;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.himada.analysis.trace.GpuActivity;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Kernel;
import dev.himada.analysis.trace.OperationSpan;
import dev.himada.analysis.trace.Timed;
import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.analysis.trace.Track;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.math.BigDecimal;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Writes a trace in Chrome's JSON format, event by event. Its times are microseconds. */
final class Perfetto {
    private static final Track ENGINE = new Track(Long.MIN_VALUE, "himada-adapt");
    private static final Track COLLECTOR = new Track(Long.MIN_VALUE + 1, "garbage collector");

    private final Trace trace;
    private final JsonGenerator json;
    private final Map<Track, Integer> threads = new LinkedHashMap<>();

    private Perfetto(Trace trace, JsonGenerator json) {
        this.trace = trace;
        this.json = json;
    }

    static void write(Trace trace, PrintWriter out) {
        try {
            var json = new ObjectMapper().createGenerator(out).setHighestNonEscapedChar('~');
            json.disable(JsonGenerator.Feature.FLUSH_PASSED_TO_STREAM);
            json.writeStartObject();
            json.writeStringField("displayTimeUnit", "ns");
            json.writeObjectField("otherData", new TreeMap<>(Map.of("cpu", trace.cpu(), "notes", trace.caveats())));
            json.writeArrayFieldStart("traceEvents");
            new Perfetto(trace, json).events();
            json.writeEndArray();
            json.writeEndObject();
            json.flush();
            out.println();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private void events() throws IOException {
        for (OperationSpan span : trace.spans()) {
            slice("operation", span.name(), span.track(), span, Map.of());
        }
        for (TracedCall call : trace.calls()) {
            Kernel kernel = call.kernel();
            if (call.onHost()) {
                slice(
                        "kernel",
                        kernel.family(),
                        call.track(),
                        call,
                        Map.of(
                                "variant",
                                kernel.variant(),
                                "shape",
                                kernel.shape(),
                                "bucket",
                                kernel.bucket(),
                                "fallback",
                                kernel.fallback(),
                                "flops",
                                kernel.flops(),
                                "bytes",
                                kernel.bytes(),
                                "weight",
                                call.weight()));
            }
        }
        for (GpuActivity.Launch launch : trace.launches()) {
            slice(
                    "launch",
                    launch.family(),
                    launch.track(),
                    launch,
                    Map.of("kernel", launch.config().kernel()));
        }
        for (GpuActivity.Transfer transfer : trace.transfers()) {
            slice(
                    "transfer",
                    transfer.toDevice() ? "upload" : "download",
                    transfer.track(),
                    transfer,
                    Map.of("bytes", transfer.bytes()));
        }
        history(trace.history());
        for (Map.Entry<Track, Integer> thread : List.copyOf(threads.entrySet())) {
            event(
                    "M",
                    "",
                    "thread_name",
                    thread.getKey(),
                    trace.origin(),
                    0,
                    Map.of("name", thread.getKey().name()));
        }
    }

    private void history(History history) throws IOException {
        for (History.Race race : history.races()) {
            slice("tuning", race.family() + " " + race.bucket(), ENGINE, race, race.nanos());
        }
        for (History.Pause pause : history.pauses()) {
            if (pause.start() >= trace.origin()) {
                slice("gc", "pause", COLLECTOR, pause, Map.of());
            }
        }
        for (History.Switch change : history.switches()) {
            event(
                    "i",
                    "adaptation",
                    change.family() + " -> " + change.after(),
                    ENGINE,
                    change.time(),
                    0,
                    Map.of("reason", change.reason()));
        }
        for (History.Reading reading : history.readings()) {
            event("C", "heat", reading.source(), ENGINE, reading.time(), 0, Map.of("pressure", reading.pressure()));
        }
    }

    private void slice(String category, String name, Track lane, Timed time, Map<String, ?> details)
            throws IOException {
        event("X", category, name, lane, time.start(), time.wall(), details);
    }

    private void event(
            String phase, String category, String name, Track lane, long start, long nanos, Map<String, ?> details)
            throws IOException {
        json.writeStartObject();
        json.writeStringField("ph", phase);
        json.writeStringField("cat", category);
        json.writeStringField("name", name);
        json.writeNumberField("pid", 1);
        json.writeNumberField("tid", threads.computeIfAbsent(lane, absent -> threads.size() + 1));
        json.writeNumberField("ts", BigDecimal.valueOf(start - trace.origin(), 3));
        if (phase.equals("X")) {
            json.writeNumberField("dur", BigDecimal.valueOf(nanos, 3));
        }
        json.writeObjectField("args", new TreeMap<>(details));
        json.writeEndObject();
    }
}
