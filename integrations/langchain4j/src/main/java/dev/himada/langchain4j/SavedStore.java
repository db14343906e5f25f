package dev.himada.langchain4j;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.SerializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.himada.store.AtomicFile;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.internal.ValidationUtils;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The JSON of LangChain4j's in-memory store. It is read and written a row at a time, so that no store is in memory twice. */
final class SavedStore {
    private static final String ENTRIES = "entries";

    private static final JsonMapper JSON = JsonMapper.builder()
            .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .disable(SerializationFeature.FLUSH_AFTER_WRITE_VALUE)
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .build();

    private static final ObjectReader ROWS = JSON.readerFor(new TypeReference<Row<SavedSegment>>() {});

    record Row<T>(String id, Vector embedding, @Nullable T embedded) {
        Row {
            ValidationUtils.ensureNotNull(embedding, "embedding");
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It only passes through.
    record Vector(float[] vector) {}

    record SavedSegment(String text, Metadata metadata) {}

    /** The rows of a store. */
    interface Rows<T> {
        void forEach(Consumer<Row<T>> action);
    }

    private SavedStore() {}

    static <T> String toJson(Rows<T> rows) {
        StringWriter text = new StringWriter();
        try {
            write(JSON.createGenerator(text), rows);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }

    static <T> void write(Path file, Rows<T> rows) {
        try {
            AtomicFile.write(file, out -> write(JSON.createGenerator(out), rows));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e, e);
        }
    }

    private static <T> void write(JsonGenerator json, Rows<T> rows) throws IOException {
        json.writeStartObject();
        json.writeArrayFieldStart(ENTRIES);
        try {
            rows.forEach(row -> {
                try {
                    JSON.writeValue(json, row);
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        json.writeEndArray();
        json.writeEndObject();
        json.close();
    }

    static void parse(String text, Consumer<Row<TextSegment>> action) {
        try (JsonParser json = JSON.createParser(text)) {
            read(json, action);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static void read(Path file, Consumer<Row<TextSegment>> action) {
        try (InputStream in = Files.newInputStream(file);
                JsonParser json = JSON.createParser(in)) {
            read(json, action);
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e, e);
        }
    }

    private static void read(JsonParser json, Consumer<Row<TextSegment>> action) throws IOException {
        expect(json, json.nextToken() == JsonToken.START_OBJECT, "the object of a saved store");
        expect(json, ENTRIES.equals(json.nextFieldName()), "the field \"" + ENTRIES + "\"");
        expect(json, json.nextToken() == JsonToken.START_ARRAY, "an array of entries");
        while (json.nextToken() != JsonToken.END_ARRAY) {
            expect(json, json.hasToken(JsonToken.START_OBJECT), "an entry");
            Row<SavedSegment> row = ROWS.readValue(json);
            SavedSegment saved = row.embedded;
            action.accept(new Row<>(
                    row.id, row.embedding, saved == null ? null : new TextSegment(saved.text, saved.metadata)));
        }
        expect(json, json.nextToken() == JsonToken.END_OBJECT && json.nextToken() == null, "the end of the store");
    }

    private static void expect(JsonParser json, boolean found, String expected) throws IOException {
        if (!found) {
            throw new JsonParseException(
                    json,
                    "expected " + expected + ", but found " + (json.hasCurrentToken() ? json.getText() : "nothing"));
        }
    }
}
