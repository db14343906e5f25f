package dev.himada.analysis.trace;

import dev.himada.internal.device.DeviceObserver;
import dev.himada.policy.Account;
import dev.himada.store.DamagedFileException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.WeakHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import jdk.jfr.consumer.RecordedEvent;
import jdk.jfr.consumer.RecordedFrame;
import jdk.jfr.consumer.RecordedStackTrace;
import jdk.jfr.consumer.RecordedThread;
import org.jspecify.annotations.Nullable;

/** Turns the events of a recording, which come in no order, into a trace. */
final class TraceBuilder {
    static final String PREFIX = "dev.himada.";

    private static final int VERSION = 1;

    /** How long an engine may take to follow the sampling of a recording that starts beside a coarser one. */
    private static final long HANDOVER_NANOS = 1_000_000_000;

    /** Traces of release 0.1.0 name the package {@code internal} as {@code spi}. */
    private static final Pattern OWN_FRAME =
            Pattern.compile("dev\\.himada\\.((call|device|trace|internal|spi)\\.)?[^.]+");

    private final List<TracedCall> calls = new ArrayList<>();
    private final List<OperationSpan> spans = new ArrayList<>();
    private final List<GpuActivity.Launch> launches = new ArrayList<>();
    private final List<GpuActivity.Transfer> transfers = new ArrayList<>();
    private final List<DeviceAllocation> allocations = new ArrayList<>();
    private final History history =
            new History(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), new HashMap<>());
    private final Map<Object, Object> shared = new HashMap<>();
    private final Map<RecordedStackTrace, String> sites = new WeakHashMap<>();
    private final NavigableMap<Long, Integer> samples = new TreeMap<>();
    private final Path file;
    private final MissingEvents missingEvents;
    private EnclosingSpan latest = EnclosingSpan.NONE;
    private long origin = Long.MAX_VALUE;
    private String cpu = "";

    TraceBuilder(Path file, long fileStart) {
        this.file = file;
        missingEvents = new MissingEvents(fileStart);
    }

    void add(RecordedEvent event) throws DamagedFileException {
        String type = event.getEventType().getName();
        if (type.startsWith(PREFIX)) {
            add(type.substring(PREFIX.length()), event, nanos(event.getStartTime()), nanos(event.getEndTime()));
        } else if (type.equals("jdk.GCPhasePause")) {
            history.pauses().add(new History.Pause(nanos(event.getStartTime()), nanos(event.getEndTime())));
        } else if (type.equals("jdk.DataLoss")) {
            missingEvents.dropped(event.getLong("amount"));
        } else if (type.equals("jdk.ActiveRecording")) {
            missingEvents.recordingBegan(nanos(event.getInstant("recordingStart")));
        }
    }

    private void add(String type, RecordedEvent event, long start, long end) throws DamagedFileException {
        origin = Math.min(origin, start);
        switch (type) {
            case "Call" -> call(event, start, end);
            case "Operation" ->
                spans.add(new OperationSpan(
                        start, end, text(event, "name"), event.getLong("id"), event.getLong("parentId"), track(event)));
            case "Launch", "Transfer" ->
                streamWork(type, event, start - event.getDuration("ago").toNanos());
            case "Allocation" ->
                allocations.add(new DeviceAllocation(
                        start,
                        event.getLong("id"),
                        event.getLong("bytes"),
                        event.getBoolean("released"),
                        event.getBoolean("fromPool"),
                        within(event)));
            case "Tuning" -> history.races().add(race(event, start, end));
            case "Adaptation" ->
                history.switches()
                        .add(new History.Switch(
                                start,
                                text(event, "family"),
                                text(event, "bucket"),
                                text(event, "kernelBefore"),
                                text(event, "kernelAfter"),
                                text(event, "reason")));
            case "Temperature" ->
                history.readings()
                        .add(new History.Reading(
                                start, text(event, "source"), event.getDouble("celsius"), event.getInt("pressure")));
            case "Account" -> account(event);
            case "Machine" -> machine(event);
            default -> {
                // A later release may add events.
            }
        }
    }

    /** Events are not read in the order of time, but totals only grow. */
    private void account(RecordedEvent event) {
        Account account = new Account(
                event.getLong("calls"),
                event.getDuration("nanos"),
                event.getDuration("savedOverFirstChoice"),
                event.getDuration("savedOverPlainJava"),
                event.getBoolean("plainJavaEstimated"),
                event.getLong("races"),
                event.getBoolean("leftFirstChoice"));
        history.accounts()
                .merge(
                        List.of(text(event, "family"), text(event, "since")),
                        account,
                        (a, b) -> a.calls() + a.races() > b.calls() + b.races() ? a : b);
    }

    private void machine(RecordedEvent event) throws DamagedFileException {
        if (event.getInt("version") != VERSION) {
            throw new DamagedFileException(
                    file, "it has trace format " + event.getInt("version") + ", but this release reads " + VERSION);
        }
        cpu = text(event, "cpu");
        samples.put(nanos(event.getStartTime()), event.getInt("sample"));
    }

    private void call(RecordedEvent event, long start, long end) {
        Kernel kernel = share(new Kernel(
                text(event, "family"),
                text(event, "variant"),
                text(event, "storage"),
                text(event, "shape"),
                event.getLong("flops"),
                event.getLong("bytes"),
                event.getBoolean("onDevice") ? Kernel.Place.OFFLOADED : Kernel.Place.CPU,
                event.hasField("bucket") ? text(event, "bucket") : "",
                flag(event, "fallback")));
        int weight = Math.max(1, event.getInt("weight"));
        Track track = track(event);
        missingEvents.saw(track, event.getLong("sequence"));
        calls.add(new TracedCall(start, end, end - start, weight, kernel, track, within(event), site(event)));
    }

    private void streamWork(String type, RecordedEvent event, long start) {
        origin = Math.min(origin, start);
        long end = start + event.getDuration("deviceTime").toNanos();
        String family = text(event, "family");
        Track track = share(Track.stream(event.getInt("stream")));
        EnclosingSpan within = within(event);
        if (type.equals("Transfer")) {
            transfers.add(new GpuActivity.Transfer(
                    start, end, family, track, within, event.getBoolean("toDevice"), event.getLong("bytes")));
            return;
        }
        DeviceObserver.Capacity capacity = new DeviceObserver.Capacity(
                event.getInt("units"),
                event.getInt("unitThreads"),
                event.getInt("unitGroups"),
                event.getInt("unitRegisters"),
                event.getInt("unitLocalBytes"));
        DeviceObserver.Launch config = share(new DeviceObserver.Launch(
                text(event, "kernel"),
                event.getLong("groups"),
                event.getInt("threads"),
                event.getInt("registers"),
                event.getInt("localBytes"),
                capacity));
        boolean inCall = event.getBoolean("inCall");
        launches.add(new GpuActivity.Launch(start, end, family, track, within, inCall, config));
        if (!inCall) {
            Kernel kernel =
                    share(new Kernel(family, "gpu-" + config.kernel(), "", "", 0, 0, Kernel.Place.STREAM, "", false));
            calls.add(new TracedCall(start, end, end - start, 1, kernel, track, within, null));
        }
    }

    private History.Race race(RecordedEvent event, long start, long end) {
        Map<String, Double> nanos = new TreeMap<>();
        for (String timing : text(event, "timings").split(",", -1)) {
            int sign = timing.lastIndexOf('=');
            if (sign > 0) {
                nanos.put(timing.substring(0, sign), Double.valueOf(timing.substring(sign + 1)));
            }
        }
        return new History.Race(
                start,
                end,
                text(event, "family"),
                text(event, "bucket"),
                text(event, "shape"),
                event.getLong("flops"),
                event.getLong("bytes"),
                nanos,
                flag(event, "live"));
    }

    /** Reads a flag that older traces lack, in which it counts as false. */
    private static boolean flag(RecordedEvent event, String field) {
        return event.hasField(field) && event.getBoolean(field);
    }

    private EnclosingSpan within(RecordedEvent event) {
        long id = event.getLong("operationId");
        if (id != latest.id()) {
            latest = id == 0 ? EnclosingSpan.NONE : new EnclosingSpan(id, text(event, "operation"));
        }
        return latest;
    }

    private Track track(RecordedEvent event) {
        RecordedThread thread = event.getThread();
        String name = thread == null ? null : thread.getJavaName();
        return share(new Track(
                thread == null ? 0 : thread.getJavaThreadId(), name == null || name.isEmpty() ? "thread" : name));
    }

    private @Nullable String site(RecordedEvent event) {
        RecordedStackTrace stack = event.getStackTrace();
        return stack == null ? null : sites.computeIfAbsent(stack, this::caller);
    }

    private String caller(RecordedStackTrace stack) {
        for (RecordedFrame frame : stack.getFrames()) {
            String type = frame.getMethod().getType().getName();
            if (!OWN_FRAME.matcher(type).matches()) {
                return share(type + "." + frame.getMethod().getName() + ":" + frame.getLineNumber());
            }
        }
        return "(unknown)";
    }

    private String text(RecordedEvent event, String field) {
        return share(Objects.requireNonNullElse(event.getString(field), ""));
    }

    @SuppressWarnings("unchecked") // Each value is its own key.
    private <T> T share(T value) {
        return (T) shared.computeIfAbsent(value, key -> key);
    }

    private static long nanos(Instant time) {
        return time.getEpochSecond() * 1_000_000_000 + time.getNano();
    }

    Trace build() throws DamagedFileException {
        if (origin == Long.MAX_VALUE) {
            throw new DamagedFileException(
                    file, "the recording has no Himada events: no engine was open while it was made");
        }
        Comparator<Timed> outerFirst = Comparator.comparingLong(Timed::start).thenComparingLong(one -> -one.end());
        Stream.of(calls, spans, launches, transfers, history.races(), history.pauses())
                .forEach(list -> list.sort(outerFirst));
        allocations.sort(Comparator.comparingLong(DeviceAllocation::time));
        history.switches().sort(Comparator.comparingLong(History.Switch::time));
        history.readings().sort(Comparator.comparingLong(History.Reading::time));
        dropHandover();
        subtractNested();
        int sample = Math.max(
                samples.values().stream().max(Integer::compare).orElse(0),
                calls.stream().mapToInt(TracedCall::weight).max().orElse(0));
        return new Trace(
                origin,
                cpu,
                sample,
                calls,
                spans,
                launches,
                transfers,
                allocations,
                history,
                missingEvents.caveats(sample));
    }

    /** Drops the calls at the start that were still sampled at the coarser rate of an older recording. */
    private void dropHandover() {
        if (samples.size() > 1) {
            long until = samples.firstKey() + HANDOVER_NANOS;
            var settled = Objects.requireNonNull(samples.floorEntry(until));
            int sample = settled.getValue();
            if (sample > 0 && sample < samples.firstEntry().getValue()) {
                samples.headMap(settled.getKey()).clear();
                calls.removeIf(call -> call.start() < until && call.weight() > sample);
            }
        }
    }

    /** A user's own kernel may call the engine, and that time must not count twice. */
    private void subtractNested() {
        Map<Track, Deque<Integer>> open = new HashMap<>();
        for (int i = 0; i < calls.size(); i++) {
            TracedCall call = calls.get(i);
            if (call.onHost()) {
                Deque<Integer> stack = open.computeIfAbsent(call.track(), absent -> new ArrayDeque<>());
                while (!stack.isEmpty() && calls.get(stack.getLast()).end() < Math.max(call.end(), call.start() + 1)) {
                    stack.removeLast();
                }
                if (!stack.isEmpty()) {
                    calls.set(stack.getLast(), calls.get(stack.getLast()).less(call.wall()));
                }
                stack.addLast(i);
            }
        }
    }
}
