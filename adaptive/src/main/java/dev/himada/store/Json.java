package dev.himada.store;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.cfg.JsonNodeFeature;
import java.io.CharConversionException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;

/** Reads the JSON files of a home, which anything may have written or damaged. */
public final class Json {
    private static final long MAX_BYTES = 256L << 20;
    private static final int MAX_DEPTH = 64;

    /** Numbers stay decimal, so that fields which are not ours are written back as they were. */
    static final ObjectMapper MAPPER = new ObjectMapper(JsonFactory.builder()
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNestingDepth(MAX_DEPTH)
                            .maxDocumentLength(MAX_BYTES)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS, DeserializationFeature.USE_BIG_DECIMAL_FOR_FLOATS)
            .configure(JsonNodeFeature.STRIP_TRAILING_BIGDECIMAL_ZEROES, false);

    private Json() {}

    /** Returns a file's value, which is a missing node if the file is blank. */
    public static JsonNode read(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new IOException(file + " is a folder");
        }
        if (Files.size(file) > MAX_BYTES) {
            throw new DamagedFileException(file, "it is larger than 256 MB");
        }
        try (InputStream in = Files.newInputStream(file)) {
            return MAPPER.readTree(in);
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
}
