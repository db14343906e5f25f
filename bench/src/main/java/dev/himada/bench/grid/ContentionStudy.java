package dev.himada.bench.grid;

import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Measures how much callers of one engine slow each other down. */
public final class ContentionStudy {
    private static final int CALLERS = Math.max(2, Runtime.getRuntime().availableProcessors());

    private final JmhForks jmh;
    private final int size;
    private final Caller heap = new Caller("heap", "an off-heap caller");
    private final Caller offHeap = new Caller("off-heap", "a heap caller");
    private final Caller shared = new Caller("shared", (CALLERS - 1) + " more on the segment");

    /** One caller's times when it runs alone, and when others run at the same time. */
    private record Caller(String storage, String company, Samples alone, Samples together) {
        Caller(String storage, String company) {
            this(storage, company, new Samples(), new Samples());
        }
    }

    private ContentionStudy(JmhForks jmh, int size) {
        this.jmh = jmh;
        this.size = size;
    }

    public static void measure(List<String> sizes, boolean quick, Report report) {
        JmhForks jmh = new JmhForks(quick, false);
        List<ContentionStudy> all = CellSelection.cells(List.of("dot"), sizes, List.of("heap"), quick).stream()
                .map(cell -> new ContentionStudy(jmh, cell.work().n()))
                .toList();
        jmh.run(all.stream().flatMap(ContentionStudy::forks).toList(), report);
        all.forEach(one -> one.addRows(report));
    }

    private Stream<Report.Step> forks() {
        return Stream.of(
                fork("heapAlone", "HEAP", 1, Map.of("heapAlone", heap.alone())),
                fork("offHeapAlone", "OFF_HEAP", 1, Map.of("offHeapAlone", offHeap.alone())),
                fork("sideBySide", "HEAP,OFF_HEAP", 2, Map.of("heap", heap.together(), "offHeap", offHeap.together())),
                fork("shared", "SHARED", 1, Map.of("shared", shared.alone())),
                fork("shared", "SHARED", CALLERS, Map.of("shared", shared.together())));
    }

    /** Times a method or a group of {@link ContentionBenchmark}. */
    private Report.Step fork(String benchmark, String storages, int threads, Map<String, Samples> samples) {
        return JmhForks.fork(
                "dot.f32 " + size + " " + benchmark + (threads > 1 ? " on " + threads + " threads" : ""),
                jmh.options(ContentionBenchmark.class.getName() + "." + benchmark + "$")
                        .param("size", Integer.toString(size))
                        .param("storages", storages)
                        .threads(threads),
                samples);
    }

    private void addRows(Report report) {
        for (Caller caller : List.of(heap, offHeap, shared)) {
            report.add(new ReportRow()
                    .text("family", "dot.f32")
                    .count("size", size)
                    .text("storage", caller.storage())
                    .text("company", caller.company())
                    .time("alone", caller.alone())
                    .time("in company", caller.together())
                    .ratio(
                            "slowdown",
                            caller.together().median() / caller.alone().median()));
        }
    }
}
