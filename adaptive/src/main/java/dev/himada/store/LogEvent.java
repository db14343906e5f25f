package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.AdaptationEvent;
import dev.himada.Snapshot;
import dev.himada.policy.Account;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * One element of {@code adapt.json}. Other programs write that file too, so any field may be absent or unknown.
 *
 * @param json the event as it is stored, unknown fields included
 */
public record LogEvent(JsonNode json) {
    /** The version of the events that this release writes. Those of the Rust crate have none. */
    private static final int VERSION = 1;

    /** The kind of an event that holds totals, and the field that has them. */
    public static final String ACCOUNT = "account";

    private static final Pattern RUST_TIME =
            Pattern.compile("SystemTime \\{ tv_sec: (-?\\d{1,15}), tv_nsec: (\\d{1,9}) }");

    private static final Pattern RUST_WINDOWS_TIME = Pattern.compile("SystemTime \\{ intervals: (\\d{1,18}) }");

    /** Windows counts intervals of 100 ns from here. */
    private static final Instant WINDOWS_EPOCH = Instant.ofEpochSecond(-11_644_473_600L);

    private static final long INTERVALS_PER_SECOND = 10_000_000;

    /** The fields that the Rust crate keeps when it rewrites the log. */
    private static final List<String> CORE_FIELDS = List.of("timestamp", "kernel_before", "kernel_after", "reason");

    /**
     * What a change was based on.
     *
     * @param shape the shape that the times are for, as users write it
     * @param nanos each variant's time for a call
     */
    public record Evidence(String shape, Map<String, Double> nanos, boolean extrapolated, OptionalInt pressure) {}

    /** Returns an event of this process. */
    public static LogEvent of(AdaptationEvent event, Evidence evidence) {
        ObjectNode json = stamped(event);
        ObjectNode basis = json.putObject("evidence").put("shape", evidence.shape);
        new TreeMap<>(evidence.nanos).forEach(basis.putObject("nanos")::put);
        basis.put("extrapolated", evidence.extrapolated);
        evidence.pressure.ifPresent(level -> basis.put("pressure", level));
        return new LogEvent(json);
    }

    /** Returns an event of this process that holds a family's totals since some time. */
    public static LogEvent of(AdaptationEvent event, Instant since, Snapshot.Usage usage) {
        ObjectNode json = stamped(event);
        Telemetry.put(json.putObject(ACCOUNT).put("since", since.toString()), usage);
        return new LogEvent(json);
    }

    private static ObjectNode stamped(AdaptationEvent event) {
        return fields(event)
                .put("version", VERSION)
                .put("pid", ProcessHandle.current().pid());
    }

    /** Returns the family's totals, if this event has them. */
    public Optional<Account> account() {
        return json.path(ACCOUNT).isObject() ? Optional.of(Telemetry.account(json.path(ACCOUNT))) : Optional.empty();
    }

    /** Returns what a later event has in common with this one if its totals include these. */
    public List<String> accountKey() {
        return List.of(
                text("family"), text("pid"), json.path(ACCOUNT).path("since").asText(""));
    }

    static ObjectNode fields(AdaptationEvent event) {
        return Json.object()
                .put("timestamp", event.timestamp().toString())
                .put("kernel_before", event.kernelBefore())
                .put("kernel_after", event.kernelAfter())
                .put("reason", event.reason())
                .put("family", event.family())
                .put("bucket", event.bucket());
    }

    /** Returns a field as text, which is empty if the field is absent. */
    public String text(String field) {
        JsonNode value = json.path(field);
        return value.isContainerNode() ? value.toString() : value.asText("");
    }

    /** Returns the time, if it is in ISO-8601 or in a form that Rust prints. */
    public Optional<Instant> time() {
        String text = text("timestamp");
        Matcher windows = RUST_WINDOWS_TIME.matcher(text);
        if (windows.matches()) {
            long intervals = Long.parseLong(windows.group(1));
            return Optional.of(WINDOWS_EPOCH
                    .plusSeconds(intervals / INTERVALS_PER_SECOND)
                    .plusNanos(intervals % INTERVALS_PER_SECOND * 100));
        }
        Matcher rust = RUST_TIME.matcher(text);
        try {
            return Optional.of(
                    rust.matches()
                            ? Instant.ofEpochSecond(Long.parseLong(rust.group(1)), Long.parseLong(rust.group(2)))
                            : Instant.parse(text));
        } catch (DateTimeException e) {
            return Optional.empty();
        }
    }

    /** Returns the word that starts the reason, such as {@code thermal}. */
    public String kind() {
        return text("reason").split("\\(", -1)[0].strip();
    }

    /** Returns whether two events are one, even if the Rust crate has stripped either of its other fields. */
    public boolean isSameAs(LogEvent other) {
        return CORE_FIELDS.stream().allMatch(field -> text(field).equals(other.text(field)));
    }

    /** Returns the event as JSON on one line. */
    @Override
    public String toString() {
        return Json.write(json, false);
    }
}
