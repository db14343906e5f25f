package dev.himada.cli.shell;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;

/** Prints a command's JSON. */
public final class JsonOutput {
    private JsonOutput() {}

    public static ObjectNode object() {
        return JsonNodeFactory.instance.objectNode();
    }

    /** Adds a number, or null for one that is not known. */
    public static ObjectNode put(ObjectNode parent, String key, double value) {
        return Double.isFinite(value) ? parent.put(key, value) : parent.putNull(key);
    }

    public static void print(PrintWriter out, ObjectNode root) {
        out.println(Text.asciiJson(root.toPrettyString()));
    }
}
