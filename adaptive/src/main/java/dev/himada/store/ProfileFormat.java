package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.internal.Shape;
import dev.himada.policy.Measurement;
import dev.himada.policy.Timing;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** The JSON form of a profile. */
public final class ProfileFormat {
    private static final int VERSION = 1;
    private static final Fields FIELDS = new Fields("a profile");

    private ProfileFormat() {}

    public static byte[] write(Profile profile) {
        ObjectNode root = Json.object().put("version", VERSION);
        profile.fingerprint().machine().forEach(root.putObject("machine")::put);
        profile.fingerprint().backends().forEach(root.putObject("backends")::put);
        ArrayNode buckets = root.putArray("buckets");
        for (Profile.Entry entry : profile.entries()) {
            Measurement race = entry.race();
            ObjectNode bucket = buckets.addObject()
                    .put("family", entry.family())
                    .put("storage", entry.storage().name())
                    .put("bucket", entry.bucket())
                    .put("selected", race.winner())
                    .put("extrapolated", race.extrapolated())
                    .put("measured", entry.measured().toString());
            if (race.conditions() == Measurement.Conditions.LOADED) {
                bucket.put("under_load", true);
            }
            bucket.putArray("shape")
                    .add(race.shape().m())
                    .add(race.shape().k())
                    .add(race.shape().n());
            if (race.shape().top() != 0) {
                bucket.put("top", race.shape().top());
            }
            ObjectNode variants = bucket.putObject("variants");
            new TreeMap<>(race.timings())
                    .forEach((name, timing) -> variants.putObject(name)
                            .put("nanos", (float) timing.nanos())
                            .put("spread", (float) timing.spread())
                            .put("estimated", timing.estimated()));
        }
        return (Json.write(root, true) + "\n").getBytes(StandardCharsets.UTF_8);
    }

    /**
     * Reads a profile.
     *
     * @throws DamagedFileException if the file is not a profile that this release knows
     */
    public static Profile read(Path file) throws IOException {
        return FIELDS.read(file, VERSION, root -> {
            List<Profile.Entry> entries = new ArrayList<>();
            FIELDS.get(root, "buckets", JsonNode::isArray).forEach(bucket -> entries.add(entry(bucket)));
            return new Profile(new Fingerprint(texts(root, "machine"), texts(root, "backends")), entries);
        });
    }

    private static Profile.Entry entry(JsonNode bucket) {
        JsonNode sides = FIELDS.get(bucket, "shape", ProfileFormat::isShape);
        long top = bucket.has("top")
                ? FIELDS.get(bucket, "top", ProfileFormat::isSide).longValue()
                : 0;
        Shape shape = new Shape(
                sides.get(0).longValue(), sides.get(1).longValue(), sides.get(2).longValue(), top);
        Map<String, Timing> timings = new HashMap<>();
        for (Map.Entry<String, JsonNode> variant :
                FIELDS.get(bucket, "variants", JsonNode::isObject).properties()) {
            timings.put(variant.getKey(), timing(variant.getValue()));
        }
        return new Profile.Entry(
                FIELDS.text(bucket, "family"),
                FIELDS.storage(bucket),
                FIELDS.text(bucket, "bucket"),
                new Measurement(
                        shape,
                        timings,
                        FIELDS.text(bucket, "selected"),
                        bucket.path("extrapolated").asBoolean(),
                        Measurement.Conditions.of(
                                false, bucket.path("under_load").asBoolean())),
                Instant.parse(FIELDS.text(bucket, "measured")));
    }

    private static boolean isSide(JsonNode side) {
        return Fields.isLong(side) && side.longValue() > 0;
    }

    private static boolean isShape(JsonNode sides) {
        for (JsonNode side : sides) {
            if (!isSide(side)) {
                return false;
            }
        }
        return sides.isArray() && sides.size() == 3;
    }

    private static Timing timing(JsonNode timing) {
        double nanos = timing.path("nanos").doubleValue();
        double spread = timing.path("spread").doubleValue();
        FIELDS.require(timing, "nanos", (float) nanos > 0 && Float.isFinite((float) nanos));
        FIELDS.require(timing, "spread", timing.path("spread").isNumber() && spread >= 0 && (float) spread < 100);
        return new Timing(nanos, spread, timing.path("estimated").asBoolean());
    }

    private static Map<String, String> texts(JsonNode parent, String name) {
        Map<String, String> texts = new HashMap<>();
        FIELDS.get(parent, name, JsonNode::isObject)
                .properties()
                .forEach(text -> texts.put(text.getKey(), text.getValue().asText()));
        return texts;
    }
}
