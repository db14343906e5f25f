package dev.himada.bench.study;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.bench.grid.GridResults;
import dev.himada.bench.harness.JmhForks;
import dev.himada.bench.harness.Samples;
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
public final class ContentionStudy {
    /** The forks in one round. */
    public static final int FORKS = 5;

    private final int size;
    private final int callers = Math.max(2, Runtime.getRuntime().availableProcessors());
    private final Comparison heap = new Comparison("heap", "an off-heap caller");
    private final Comparison offHeap = new Comparison("off-heap", "a heap caller");
    private final Comparison shared = new Comparison("shared", (callers - 1) + " more on the segment");

    /** One caller's times when it runs alone, and when other callers run at the same time. */
    private record Comparison(String storage, String company, Samples alone, Samples together) {
        Comparison(String storage, String company) {
            this(storage, company, new Samples(), new Samples());
        }

        OptionalDouble slowdown() {
            return GridResults.ratio(together.nanos(), alone.nanos());
        }

        Optional<String> failure() {
            return alone.failure().or(together::failure);
        }
    }

    public ContentionStudy(int size) {
        this.size = size;
    }

    public void measureOnce(JmhForks forks, Progress progress) {
        progress.step("heap alone");
        time(forks, "heapAlone", "HEAP", 1, Map.of(JmhForks.WHOLE, heap.alone()));
        progress.step("off-heap alone");
        time(forks, "offHeapAlone", "OFF_HEAP", 1, Map.of(JmhForks.WHOLE, offHeap.alone()));
        progress.step("side by side");
        time(forks, "sideBySide", "HEAP,OFF_HEAP", 2, Map.of("heap", heap.together(), "offHeap", offHeap.together()));
        progress.step("shared alone");
        time(forks, "shared", "SHARED", 1, Map.of(JmhForks.WHOLE, shared.alone()));
        progress.step("shared by all");
        time(forks, "shared", "SHARED", callers, Map.of(JmhForks.WHOLE, shared.together()));
    }

    /** Times a method or a group of {@link ContentionBenchmark} on several threads. */
    private void time(JmhForks forks, String benchmark, String storages, int threads, Map<String, Samples> samples) {
        JmhForks.run(
                forks.options(ContentionBenchmark.class.getName() + "." + benchmark + "$")
                        .param("size", Integer.toString(size))
                        .param("storages", storages)
                        .threads(threads),
                samples);
    }

    private Stream<Comparison> comparisons() {
        return Stream.of(heap, offHeap, shared);
    }

    public static List<String> failures(List<ContentionStudy> all) {
        return all.stream()
                .flatMap(one -> one.comparisons()
                        .flatMap(comparison ->
                                comparison
                                        .failure()
                                        .map(why -> one.size + " " + comparison.storage() + ": " + why)
                                        .stream()))
                .toList();
    }

    public static void print(List<ContentionStudy> all, PrintWriter out) {
        Table table = new Table()
                .text("family")
                .numbers("size")
                .text("storage", "company")
                .numbers("alone", "in company", "slowdown");
        all.forEach(one -> one.comparisons()
                .forEach(comparison -> table.row(List.of(
                        "dot.f32",
                        Integer.toString(one.size),
                        comparison.storage(),
                        comparison.company(),
                        Text.known(comparison.alone().nanos(), Text::time),
                        Text.known(comparison.together().nanos(), Text::time),
                        Text.known(comparison.slowdown(), ratio -> Text.figure(ratio) + "x")))));
        table.print(out);
        failures(all).forEach(line -> out.println("Not run: " + Text.safe(line)));
    }

    public static String json(List<ContentionStudy> all) {
        ObjectNode root = new ObjectMapper()
                .createObjectNode()
                .put("java", Runtime.version().toString());
        ArrayNode rows = root.putArray("contention");
        all.forEach(one -> one.comparisons().forEach(comparison -> {
            ObjectNode row = rows.addObject()
                    .put("size", one.size)
                    .put("storage", comparison.storage())
                    .put("company", comparison.company());
            comparison.slowdown().ifPresent(value -> row.put("slowdown", value));
            comparison.failure().ifPresent(why -> row.put("failure", why));
            comparison.alone().allNanos().forEach(row.putArray("samples_alone")::add);
            comparison.together().allNanos().forEach(row.putArray("samples_in_company")::add);
        }));
        return root.toPrettyString() + "\n";
    }
}
