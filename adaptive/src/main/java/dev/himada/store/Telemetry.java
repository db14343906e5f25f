package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.BackendStatus;
import dev.himada.Snapshot;
import dev.himada.api.DeviceCounters;
import dev.himada.api.Storage;
import dev.himada.policy.Account;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;

/** The JSON form of a snapshot. */
public final class Telemetry {
    private static final int VERSION = 1;

    /** The calls of one bucket, as far as tuning needs to know them. */
    public record Use(String family, Storage storage, String shape, long calls) {}

    private Telemetry() {}

    public static String json(Snapshot snapshot) {
        ObjectNode root = Json.object()
                .put("version", VERSION)
                .put("since", snapshot.since().toString())
                .put("taken", snapshot.taken().toString());
        putBackends(root, snapshot.backends());
        ObjectNode families = root.putObject("families");
        snapshot.families().forEach((name, usage) -> put(families.putObject(name), usage));
        ArrayNode buckets = root.putArray("buckets");
        for (Snapshot.Bucket bucket : snapshot.buckets()) {
            put(
                    buckets.addObject()
                            .put("family", bucket.family())
                            .put("bucket", bucket.bucket())
                            .put("storage", bucket.storage().name())
                            .put("shape", bucket.shape())
                            .put("selected", bucket.selected())
                            .put("first_choice", bucket.firstChoice())
                            .put("reason", bucket.reason()),
                    bucket);
        }
        root.putNull("pressure");
        snapshot.pressure().ifPresent(level -> root.put("pressure", level));
        ArrayNode decisions = root.putArray("decisions");
        snapshot.decisions().forEach(event -> decisions.add(LogEvent.fields(event)));
        put(root.putObject("device"), snapshot.device());
        snapshot.solves().forEach(root.putObject("solves")::put);
        snapshot.solveFallbacks().forEach(root.putObject("solve_fallbacks")::put);
        root.putObject("tuning")
                .put("races", snapshot.races())
                .put("nanos", snapshot.tuningTime().toNanos());
        return Json.write(root, true) + "\n";
    }

    /** Adds the field {@code backends}. */
    public static void putBackends(ObjectNode parent, List<BackendStatus> statuses) {
        ArrayNode backends = parent.putArray("backends");
        statuses.forEach(status -> backends.addObject()
                .put("name", status.name())
                .put("available", status.available())
                .put("detail", status.detail())
                .put("remedy", status.remedy()));
    }

    static void put(ObjectNode node, Snapshot.Usage usage) {
        node.put("calls", usage.calls())
                .put("nanos", usage.time().toNanos())
                .put("saved_over_first_choice", usage.savedOverFirstChoice().toNanos())
                .put("saved_over_plain_java", usage.savedOverPlainJava().toNanos())
                .put("plain_java_estimated", usage.plainJavaEstimated())
                .put("races", usage.races())
                .put("left_first_choice", usage.leftFirstChoice());
    }

    static Account account(JsonNode node) {
        return new Account(
                node.path("calls").asLong(),
                Duration.ofNanos(node.path("nanos").asLong()),
                Duration.ofNanos(node.path("saved_over_first_choice").asLong()),
                Duration.ofNanos(node.path("saved_over_plain_java").asLong()),
                node.path("plain_java_estimated").asBoolean(),
                node.path("races").asLong(),
                node.path("left_first_choice").asBoolean());
    }

    private static void put(ObjectNode node, DeviceCounters counters) {
        node.put("bytes_uploaded", counters.bytesUploaded())
                .put("bytes_downloaded", counters.bytesDownloaded())
                .put("pool_hits", counters.poolHits())
                .put("pool_misses", counters.poolMisses())
                .put("module_hits", counters.moduleHits())
                .put("module_misses", counters.moduleMisses());
        counters.launches().forEach(node.putObject("launches")::put);
        counters.launchNanos().forEach(node.putObject("launch_nanos")::put);
        counters.fallbacks().forEach(node.putObject("fallbacks")::put);
    }

    /** Replaces a file in one step, so that a reader sees a whole snapshot. */
    public static void write(Snapshot snapshot, Path file) throws IOException {
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw new IOException(file + " is not a regular file");
        }
        Files.createDirectories(file.resolveSibling("."));
        AtomicFile.write(file, out -> out.write(json(snapshot).getBytes(StandardCharsets.UTF_8)));
    }

    /**
     * Reads the buckets of a file.
     *
     * @throws DamagedFileException if it is not telemetry that this release knows
     */
    public static List<Use> read(Path file) throws IOException {

        Fields fields = new Fields("telemetry");
        return fields.read(file, VERSION, root -> {
            fields.get(root, "families", JsonNode::isObject);
            return fields.get(root, "buckets", JsonNode::isArray)
                    .valueStream()
                    .map(bucket -> new Use(
                            fields.text(bucket, "family"),
                            fields.storage(bucket),
                            fields.text(bucket, "shape"),
                            fields.get(bucket, "calls", calls -> Fields.isLong(calls) && calls.longValue() >= 0)
                                    .longValue()))
                    .toList();
        });
    }
}
