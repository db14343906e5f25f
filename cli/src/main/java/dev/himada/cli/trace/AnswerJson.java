package dev.himada.cli.trace;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.analysis.query.Section;
import dev.himada.analysis.query.ViewAnswer;
import dev.himada.analysis.view.View;
import dev.himada.cli.shell.JsonOutput;
import java.util.List;

/** Writes a view's answer as JSON. */
final class AnswerJson {
    private AnswerJson() {}

    static ObjectNode of(View view, ViewAnswer answer) {
        ObjectNode root = JsonOutput.object().put("view", view.label());
        ObjectNode totals = JsonOutput.object();
        for (Section section : answer.sections()) {
            List<String> keys = section.columns().stream()
                    .map(column -> String.join("_", column.words()))
                    .toList();
            ArrayNode rows = root.putArray(section.name());
            section.cells().forEach(cells -> put(rows.addObject(), keys, cells));
            totals.put(section.name(), section.total());
        }
        root.set("total_rows", totals);
        answer.notes().forEach(root.putArray("notes")::add);
        return root.put("missing", answer.lacking().orElse(null));
    }

    private static void put(ObjectNode row, List<String> keys, List<Object> cells) {
        for (int i = 0; i < keys.size(); i++) {
            switch (cells.get(i)) {
                case Double number -> JsonOutput.put(row, keys.get(i), number);
                case Number whole -> row.put(keys.get(i), whole.longValue());
                case Object text -> row.put(keys.get(i), text.toString());
            }
        }
    }
}
