package dev.himada.langchain4j;

import com.fasterxml.jackson.annotation.JsonAutoDetect;
import com.fasterxml.jackson.annotation.PropertyAccessor;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.himada.store.AtomicFile;
import dev.langchain4j.data.document.Metadata;
import dev.langchain4j.data.segment.TextSegment;
import dev.langchain4j.internal.ValidationUtils;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The JSON of LangChain4j's in-memory store. */
record SavedStore<T>(List<Row<T>> entries) {
    private static final JsonMapper JSON = JsonMapper.builder()
            .visibility(PropertyAccessor.FIELD, JsonAutoDetect.Visibility.ANY)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private static final TypeReference<SavedStore<SavedSegment>> OF_SEGMENTS = new TypeReference<>() {};

    record Row<T>(String id, Vector embedding, @Nullable T embedded) {
        Row {
            ValidationUtils.ensureNotNull(embedding, "embedding");
        }
    }

    @SuppressWarnings("ArrayRecordComponent") // It only passes through.
    record Vector(float[] vector) {}

    record SavedSegment(String text, Metadata metadata) {}

    SavedStore {
        ValidationUtils.ensureNotNull(entries, "entries");
    }

    String toJson() {
        try {
            return JSON.writeValueAsString(this);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    void write(Path file) {
        try {
            AtomicFile.write(file, out -> JSON.writeValue(out, this));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot write " + file + ": " + e, e);
        }
    }

    static SavedStore<TextSegment> parse(String json) {
        try {
            return segments(JSON.readValue(json, OF_SEGMENTS));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static SavedStore<TextSegment> read(Path file) {
        try (InputStream in = Files.newInputStream(file)) {
            return segments(JSON.readValue(in, OF_SEGMENTS));
        } catch (IOException e) {
            throw new UncheckedIOException("cannot read " + file + ": " + e, e);
        }
    }

    private static SavedStore<TextSegment> segments(SavedStore<SavedSegment> saved) {
        return new SavedStore<>(saved.entries.stream()
                .map(row -> new Row<TextSegment>(
                        row.id,
                        row.embedding,
                        row.embedded == null ? null : new TextSegment(row.embedded.text, row.embedded.metadata)))
                .toList());
    }
}
