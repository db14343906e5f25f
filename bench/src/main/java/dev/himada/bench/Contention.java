package dev.himada.bench;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.stream.Stream;

/** Measures how much callers of one engine slow each other down, at one length of dot product. */
final class Contention {
    /** The forks in one round. */
    static final int FORKS = 5;

    private final int size;
    private final int callers = Math.max(2, Runtime.getRuntime().availableProcessors());
    private final Pair heap = new Pair("heap", "an off-heap caller");
    private final Pair offHeap = new Pair("off-heap", "a heap caller");
    private final Pair shared = new Pair("shared", (callers - 1) + " more on the segment");

    /** One caller's times without company and with it. */
    private record Pair(String storage, String company, Samples alone, Samples together) {
        Pair(String storage, String company) {
            this(storage, company, new Samples(), new Samples());
        }

        OptionalDouble slowdown() {
            return Results.ratio(together.nanos(), alone.nanos());
        }

        Optional<String> failure() {
            return alone.failure().or(together::failure);
        }
    }

    Contention(int size) {
        this.size = size;
    }

    void measureOnce(Forks forks, Progress progress) {
        progress.step("heap alone");
        forks.timeCallers("heapAlone", size, "HEAP", 1, Map.of(Forks.WHOLE, heap.alone()));
        progress.step("off-heap alone");
        forks.timeCallers("offHeapAlone", size, "OFF_HEAP", 1, Map.of(Forks.WHOLE, offHeap.alone()));
        progress.step("side by side");
        forks.timeCallers(
                "sideBySide", size, "HEAP,OFF_HEAP", 2, Map.of("heap", heap.together(), "offHeap", offHeap.together()));
        progress.step("shared alone");
        forks.timeCallers("shared", size, "SHARED", 1, Map.of(Forks.WHOLE, shared.alone()));
        progress.step("shared by all");
        forks.timeCallers("shared", size, "SHARED", callers, Map.of(Forks.WHOLE, shared.together()));
    }

    private Stream<Pair> pairs() {
        return Stream.of(heap, offHeap, shared);
    }

    static List<String> failures(List<Contention> all) {
        return all.stream()
                .flatMap(one -> one.pairs()
                        .flatMap(pair ->
                                pair.failure().map(why -> one.size + " " + pair.storage() + ": " + why).stream()))
                .toList();
    }

    static void print(List<Contention> all, PrintWriter out) {
        Table table = new Table()
                .text("family")
                .numbers("size")
                .text("storage", "company")
                .numbers("alone", "in company", "slowdown");
        all.forEach(one -> one.pairs()
                .forEach(pair -> table.row(List.of(
                        "dot.f32",
                        Integer.toString(one.size),
                        pair.storage(),
                        pair.company(),
                        TableReport.show(pair.alone().nanos(), Text::time),
                        TableReport.show(pair.together().nanos(), Text::time),
                        TableReport.show(pair.slowdown(), ratio -> Text.figure(ratio) + "x")))));
        table.print(out);
        failures(all).forEach(line -> out.println("Not run: " + Text.safe(line)));
    }

    static String json(List<Contention> all) {
        ObjectNode root = new ObjectMapper()
                .createObjectNode()
                .put("java", Runtime.version().toString());
        ArrayNode rows = root.putArray("contention");
        all.forEach(one -> one.pairs().forEach(pair -> {
            ObjectNode row = rows.addObject()
                    .put("size", one.size)
                    .put("storage", pair.storage())
                    .put("company", pair.company());
            pair.slowdown().ifPresent(value -> row.put("slowdown", value));
            pair.failure().ifPresent(why -> row.put("failure", why));
            pair.alone().allNanos().forEach(row.putArray("samples_alone")::add);
            pair.together().allNanos().forEach(row.putArray("samples_in_company")::add);
        }));
        return root.toPrettyString() + "\n";
    }
}
