package dev.himada.springai;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.StreamWriteFeature;
import com.fasterxml.jackson.databind.ObjectReader;
import com.fasterxml.jackson.databind.annotation.JsonDeserialize;
import com.fasterxml.jackson.databind.json.JsonMapper;
import dev.himada.VectorIndex;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.springframework.util.Assert;

/**
 * The stock store's file, which maps ids to documents. It is streamed, so that no second copy of the embeddings is ever held. The
 * stream is that of Jackson 2, which the engine brings, whichever Jackson Spring AI has.
 */
final class SavedDocuments {
    private static final JsonFactory STREAMS = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .enable(StreamReadFeature.USE_FAST_DOUBLE_PARSER)
            .disable(StreamWriteFeature.AUTO_CLOSE_TARGET)
            .build();

    /** Early versions called the text its content. */
    @JsonIgnoreProperties(ignoreUnknown = true)
    @SuppressWarnings("ArrayRecordComponent") // It only passes through.
    record Saved(
            @Nullable String id,
            @JsonAlias("content") String text,
            Map<String, Object> metadata,
            @JsonDeserialize(using = EmbeddingReader.class) float[] embedding) {
        Saved {
            Assert.notNull(text, "text is missing");
            Assert.notNull(metadata, "metadata is missing");
            Assert.notNull(embedding, "embedding is missing");
            Assert.noNullElements(metadata.values(), "metadata has a value of null");
        }
    }

    private SavedDocuments() {}

    static void write(VectorIndex<String, Content> index, OutputStream out) throws IOException {
        MetadataWriter metadata = MetadataWriter.ofSpringAi();
        try (JsonGenerator json = STREAMS.createGenerator(out).useDefaultPrettyPrinter()) {
            json.writeStartObject();
            index.forEach(entry -> {
                try {
                    json.writeObjectFieldStart(entry.key());
                    json.writeStringField("id", entry.value().id());
                    json.writeStringField("text", entry.value().text());
                    json.writeFieldName("metadata");
                    json.writeRawValue(new String(metadata.toJson(entry.value().metadata()), UTF_8));
                    json.writeArrayFieldStart("embedding");
                    for (float element : entry.vector()) {
                        json.writeNumber(element);
                    }
                    json.writeEndArray();
                    json.writeEndObject();
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            });
            json.writeEndObject();
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    static void read(InputStream in, VectorIndex<String, Content> index) throws IOException {
        ObjectReader reader = new JsonMapper().readerFor(Saved.class);
        try (JsonParser json = STREAMS.createParser(in)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                throw new JsonParseException(
                        json,
                        "it holds " + Objects.requireNonNullElse(json.getText(), "nothing")
                                + " where a store has an object of documents");
            }
            for (String key = json.nextFieldName(); key != null; key = json.nextFieldName()) {
                if (json.nextToken() != JsonToken.START_OBJECT) {
                    throw new JsonParseException(json, "the document " + key + " is " + json.getText());
                }
                Saved saved = reader.readValue(json);
                String id = saved.id == null || saved.id.equals(key) ? key : saved.id;
                index.put(key, saved.embedding, new Content(id, saved.text, saved.metadata));
            }
            if (json.nextToken() != null) {
                throw new JsonParseException(json, "there is more after the documents");
            }
        }
    }
}
