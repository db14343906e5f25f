package dev.himada.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParseException;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.io.StringWriter;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * Reads and writes the JSON files of a home, which anything may have written or damaged. It goes between Jackson's trees
 * and its streams by itself, because an {@code ObjectMapper} takes three times as long to start as all the rest.
 */
public final class Json {
    private static final long MAX_BYTES = 256L << 20;
    private static final int MAX_DEPTH = 64;

    private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

    private static final JsonFactory STREAMS = JsonFactory.builder()
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxNestingDepth(MAX_DEPTH).build())
            .build();

    private Json() {}

    /** Returns a file's value, which is a missing node if the file is blank. */
    public static JsonNode read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new DamagedFileException(file, "it is larger than 256 MB");
        }
        try (InputStream in = Files.newInputStream(file);
                JsonParser parser = STREAMS.createParser(in)) {
            JsonNode value = parser.nextToken() == null ? NODES.missingNode() : read(parser);
            if (parser.nextToken() != null) {
                throw new JsonParseException(parser, "there is more after the value");
            }
            return value;
        } catch (StreamConstraintsException e) {
            throw new DamagedFileException(
                    file, "it is nested more than " + MAX_DEPTH + " deep, or has an absurdly long value");
        } catch (JsonProcessingException e) {
            JsonLocation at = e.getLocation();
            String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
            throw new DamagedFileException(
                    file, e instanceof JsonEOFException ? "it is cut off" + where : "it is not valid JSON" + where);
        } catch (CharConversionException e) {
            throw new DamagedFileException(file, "it is not text");
        } catch (NumberFormatException e) {
            throw new DamagedFileException(file, "it has a number whose exponent is out of range");
        }
    }

    /** Fractions stay decimal, so that fields which are not ours are written back as they were. */
    private static JsonNode read(JsonParser parser) throws IOException {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                ObjectNode object = object();
                while (parser.nextToken() != JsonToken.END_OBJECT) {
                    String name = parser.currentName();
                    parser.nextToken();
                    object.set(name, read(parser));
                }
                yield object;
            }
            case START_ARRAY -> {
                ArrayNode array = NODES.arrayNode();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    array.add(read(parser));
                }
                yield array;
            }
            case VALUE_NUMBER_INT ->
                switch (parser.getNumberType()) {
                    case INT -> NODES.numberNode(parser.getIntValue());
                    case LONG -> NODES.numberNode(parser.getLongValue());
                    default -> NODES.numberNode(parser.getBigIntegerValue());
                };
            case VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(parser.getDecimalValue());
            case VALUE_TRUE, VALUE_FALSE -> NODES.booleanNode(parser.getBooleanValue());
            case VALUE_NULL -> NODES.nullNode();
            default -> NODES.textNode(parser.getText());
        };
    }

    static ObjectNode object() {
        return NODES.objectNode();
    }

    /** Returns a value as text: indented, or on one line. */
    static String write(JsonNode value, boolean indented) {
        StringWriter text = new StringWriter();
        try (JsonParser tokens = value.traverse();
                JsonGenerator out = STREAMS.createGenerator(text)) {
            if (indented) {
                out.useDefaultPrettyPrinter();
            }
            while (tokens.nextToken() != null) {
                out.copyCurrentEventExact(tokens);
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return text.toString();
    }
}
