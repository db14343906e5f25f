package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import dev.himada.api.Storage;
import java.io.IOException;
import java.nio.file.Path;
import java.time.DateTimeException;
import java.util.function.Function;
import java.util.function.Predicate;

/** Reads the fields of a file of some kind. One that is missing or invalid is an {@link IllegalArgumentException}. */
record Fields(String kind) {
    static boolean isLong(JsonNode node) {
        return node.isIntegralNumber() && node.canConvertToLong();
    }

    /** Parses a file of the known version, and reports whatever the parser refuses as damage. */
    <T> T read(Path file, int known, Function<JsonNode, T> parser) throws IOException {
        JsonNode root = Json.read(file);
        try {
            int version = get(root, "version", JsonNode::isInt).intValue();
            if (version != known) {
                throw new DamagedFileException(
                        file, "it has format version " + version + ", but this release reads " + known);
            }
            return parser.apply(root);
        } catch (IllegalArgumentException | DateTimeException e) {
            throw new DamagedFileException(file, String.valueOf(e.getMessage()));
        }
    }

    Storage storage(JsonNode parent) {
        String name = text(parent, "storage");
        for (Storage storage : Storage.values()) {
            if (storage.name().equals(name)) {
                return storage;
            }
        }
        throw new IllegalArgumentException("it is not " + kind + ": there is no storage " + name);
    }

    String text(JsonNode parent, String name) {
        return get(parent, name, JsonNode::isTextual).textValue();
    }

    JsonNode get(JsonNode parent, String name, Predicate<JsonNode> valid) {
        require(parent, name, valid.test(parent.path(name)));
        return parent.path(name);
    }

    void require(JsonNode parent, String name, boolean valid) {
        if (!valid) {
            throw new IllegalArgumentException("it is not " + kind + ": \"" + name + "\" is "
                    + (parent.path(name).isMissingNode() ? "missing" : "invalid"));
        }
    }
}
