package dev.himada.cli.tensor;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads one tensor of a {@code .safetensors} file: the length of a header, the header in JSON, and then the data of
 * each tensor. The other tensors are skipped, so they may have any type and size.
 */
final class SafetensorsReader {
    /** The format's own limit. */
    private static final int MAX_HEADER_BYTES = 100_000_000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .build();

    /** A tensor in the header. Its offsets count from the header's end. */
    private record Entry(String name, String dtype, List<Long> shape, long begin, long end) {}

    private SafetensorsReader() {}

    static Tensor read(Path path, @Nullable String name) throws IOException {
        long rest = Files.size(path) - Long.BYTES;
        try (InputStream in = Files.newInputStream(path)) {
            int length = headerLength(in, rest);
            Map<String, Entry> entries = header(new String(in.readNBytes(length), StandardCharsets.UTF_8));
            requireTiling(entries.values(), rest - length);
            Entry entry = ArrayNames.choose(entries, path, name);
            ElementType type = Stream.of(ElementType.values())
                    .filter(known -> known.name().equals(entry.dtype()))
                    .findFirst()
                    .orElseThrow(() -> StoredArray.unsupported(ArrayNames.quote(entry.dtype())));
            List<Integer> shape = StoredArray.checkedShape(
                    entry.shape().stream().map(BigInteger::valueOf).toList());
            in.skipNBytes(entry.begin());
            return ElementReader.read(
                    in, entry.end() - entry.begin(), new StoredArray(type, ByteOrder.LITTLE_ENDIAN, false, shape));
        }
    }

    private static int headerLength(InputStream in, long rest) throws IOException {
        long length = StoredArray.header(in, 0, Long.BYTES).getLong();
        if (length < 0 || length > MAX_HEADER_BYTES) {
            throw new IOException("not a .safetensors file: its header would take " + Long.toUnsignedString(length)
                    + " bytes, and the limit is " + MAX_HEADER_BYTES);
        }
        if (length > rest) {
            throw new IOException("truncated: the header takes " + length + " bytes, but the file has " + rest);
        }
        return (int) length;
    }

    private static Map<String, Entry> header(String text) throws IOException {
        Map<String, Entry> entries = new LinkedHashMap<>();
        try (JsonParser json = JSON.createParser(text)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw damaged("it is not a JSON object");
            }
            for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
                json.nextToken();
                if (name.equals("__metadata__")) {
                    json.skipChildren();
                } else {
                    entries.put(name, entry(name, json));
                }
            }
            if (json.nextToken() != null) {
                throw damaged("more follows its JSON object");
            }
        } catch (JsonProcessingException e) {
            throw damaged("its JSON is not valid: " + ArrayNames.shorten(e.getOriginalMessage()));
        }
        return entries;
    }

    private static Entry entry(String name, JsonParser json) throws IOException {
        String dtype = null;
        List<Long> shape = null;
        List<Long> offsets = null;
        boolean object = json.isExpectedStartObjectToken();
        while (object && json.nextToken() == JsonToken.FIELD_NAME) {
            String key = json.currentName();
            json.nextToken();
            switch (key) {
                case "dtype" -> dtype = json.getValueAsString();
                case "shape" -> shape = counts(name, key, json);
                case "data_offsets" -> offsets = counts(name, key, json);
                default -> {}
            }
            json.skipChildren();
        }
        if (dtype == null || shape == null) {
            throw malformed(name, dtype == null ? "dtype" : "shape");
        }
        if (offsets == null || offsets.size() != 2 || offsets.getFirst() > offsets.getLast()) {
            throw malformed(name, "data_offsets");
        }
        return new Entry(name, dtype, shape, offsets.getFirst(), offsets.getLast());
    }

    /** Reads a short array of whole numbers from 0 up. */
    private static List<Long> counts(String name, String key, JsonParser json) throws IOException {
        List<Long> counts = new ArrayList<>();
        while ((json.isExpectedStartArrayToken() || !counts.isEmpty())
                && json.nextToken() == JsonToken.VALUE_NUMBER_INT
                && json.getLongValue() >= 0
                && counts.size() < StoredArray.MAX_SIDES) {
            counts.add(json.getLongValue());
        }
        if (json.currentToken() != JsonToken.END_ARRAY) {
            throw malformed(name, key);
        }
        return counts;
    }

    /** The format allows no gap and no overlap, which is all that can show that an offset is wrong. */
    private static void requireTiling(Collection<Entry> entries, long present) throws IOException {
        long end = 0;
        for (Entry entry : entries.stream()
                .sorted(Comparator.comparingLong(Entry::begin).thenComparingLong(Entry::end))
                .toList()) {
            if (entry.begin() != end) {
                throw damaged(ArrayNames.quote(entry.name()) + " starts at byte " + entry.begin()
                        + " of the data, but the tensors before it end at " + end);
            }
            end = entry.end();
        }
        if (end != present) {
            throw new IOException((present < end ? "truncated" : "too long") + ": the tensors take " + end
                    + " bytes, but the file has " + present + " for them");
        }
    }

    private static IOException malformed(String name, String key) {
        return damaged(ArrayNames.quote(name) + " has no valid '" + key + "'");
    }

    private static IOException damaged(String cause) {
        return new IOException("damaged header: " + cause);
    }
}
