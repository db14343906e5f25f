package dev.himada.analysis.view;

import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.trace.CallEvent;
import dev.himada.trace.MachineEvent;
import dev.himada.trace.OperationEvent;
import dev.himada.trace.StreamEvent;
import dev.himada.trace.WithinEvent;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import jdk.jfr.Event;
import jdk.jfr.Name;
import jdk.jfr.Recording;

/** Writes a real recording of the engine's events, at times that a test chooses. Those are in microseconds. */
final class Plant {
    private static final int TICKS_PER_SECOND_AT = 56;
    private static final double TICKS_PER_MICRO = ticksPerMicro();

    @Name("jdk.GCPhasePause")
    static final class Pause extends Event {}

    private record Planned(Event event, double start, double micros) {}

    private final Map<String, List<Planned>> threads = new LinkedHashMap<>();
    private final Map<String, Long> sequences = new HashMap<>();
    private String thread = "main";
    private OperationEvent operation;
    private long operations;
    final MachineEvent machine = new MachineEvent();

    Plant() {
        machine.cpu = "planted";
        machine.sample = 1;
        add(machine, 0, 0);
    }

    private static double ticksPerMicro() {
        try (Recording recording = new Recording()) {
            Path file = Files.createTempFile("himada-ticks", ".jfr");
            recording.start();
            recording.dump(file);
            long ticks = ByteBuffer.wrap(Files.readAllBytes(file)).getLong(TICKS_PER_SECOND_AT);
            Files.delete(file);
            return ticks / 1e6;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    Plant on(String name) {
        thread = name;
        return this;
    }

    <E extends Event> E add(E event, double start, double micros) {
        if (event instanceof WithinEvent within && operation != null) {
            within.operation = operation.name;
            within.operationId = operation.id;
        }
        threads.computeIfAbsent(thread, absent -> new ArrayList<>()).add(new Planned(event, start, micros));
        return event;
    }

    CallEvent call(String family, double start, double micros) {
        CallEvent call = add(new CallEvent(), start, micros);
        call.family = family;
        call.variant = "native-avx2";
        call.storage = "HEAP";
        call.bucket = "heap:2^12";
        call.shape = "4096";
        call.flops = 8192;
        call.bytes = 32_768;
        call.weight = 1;
        call.sequence = sequences.merge(thread, 1L, Long::sum) - 1;
        return call;
    }

    /** Plants calls of these lengths, one every {@code step}. */
    void calls(String family, double start, double step, double... micros) {
        for (int i = 0; i < micros.length; i++) {
            call(family, start + i * step, micros[i]);
        }
    }

    OperationEvent span(String name, double start, double micros, Runnable inside) {
        OperationEvent outer = operation;
        operation = add(new OperationEvent(), start, micros);
        operation.name = name;
        operation.id = ++operations;
        operation.parentId = outer == null ? 0 : outer.id;
        OperationEvent span = operation;
        inside.run();
        operation = outer;
        return span;
    }

    <E extends StreamEvent> E onDevice(E event, String family, double start, double micros) {
        event.family = family;
        event.ago = 1_000_000;
        event.deviceTime = (long) (micros * 1000);
        return add(event, start + 1000, 0);
    }

    Path write(Path folder) {
        try (Recording recording = new Recording()) {
            Path file = Files.createTempFile(folder, "planted", ".jfr");
            recording.disable("jdk.GCPhasePause");
            recording.enable(Pause.class);
            recording.start();
            for (var one : threads.entrySet()) {
                Thread.ofPlatform()
                        .name(one.getKey())
                        .start(() -> one.getValue().forEach(Plant::commit))
                        .join();
            }
            recording.dump(file);
            return file;
        } catch (IOException | InterruptedException e) {
            throw new IllegalStateException(e);
        }
    }

    Trace trace(Path folder) throws IOException {
        return TraceFile.read(write(folder));
    }

    /** The recorder gives each event class these two fields, and keeps what they hold. */
    private static void commit(Planned planned) {
        set(planned.event, "startTime", (1000 + planned.start) * TICKS_PER_MICRO);
        set(planned.event, "duration", Math.max(1, planned.micros * TICKS_PER_MICRO));
        planned.event.commit();
    }

    private static void set(Event event, String name, double ticks) {
        try {
            var field = event.getClass().getDeclaredField(name);
            field.setAccessible(true);
            field.setLong(event, Math.round(ticks));
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("the recorder has changed its events", e);
        }
    }
}
