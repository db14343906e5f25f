package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Device;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.ops.device.Accelerator;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.RandomF32;
import dev.himada.tools.workload.VoidCall;
import java.time.Duration;
import java.util.List;
import java.util.function.LongConsumer;

/** Measures the GPU through the public API. */
public final class GpuStudy {
    private static final int ROW = 384;
    private static final int TOP = 10;

    /**
     * The row widths of classifiers, attention and vocabularies, and the least favourable width for each softmax
     * kernel.
     */
    private static final int[] SOFTMAX_WIDTHS = {10, 32, 128, 1000, 2049, 4096, 8193, 32_768, 50_257, 131_072, 1 << 22};

    private static final int LEAST_ROUNDS = 15;
    private static final Duration LEAST_TIME = Duration.ofMillis(600);
    private static final Duration TURN = Duration.ofMillis(5);

    private final boolean quick;
    private final Report report;
    private int seed;

    /** A quick study divides each dimension by 16, and only shows that everything runs. */
    public GpuStudy(boolean quick, Report report) {
        this.quick = quick;
        this.report = report;
    }

    public void measure() {
        try (AdaptiveEngine engine = builder().start()) {
            Accelerator gpu = Internals.of(engine)
                    .accelerator()
                    .orElseThrow(() -> CommandException.failed("there is no GPU to measure: see 'himada devices'"));
            Device device = engine.device();
            report.note(gpu.description());
            report.run(List.of(
                    new Report.Step("bandwidth", () -> bandwidth(device)),
                    new Report.Step("top-k", () -> topK(device)),
                    new Report.Step("resident matmul", () -> matmul(device)),
                    new Report.Step("cycles", () -> cycles(engine, gpu)),
                    new Report.Step("heap matmul", () -> crossover(engine, device.name()))));
        }
    }

    private static EngineBuilder builder() {
        return AdaptiveEngine.builder()
                .persist(false)
                .startupBudget(Duration.ZERO)
                .backends("native", "cuda", "opencl");
    }

    private int scaled(int size) {
        return quick ? size / 16 : size;
    }

    private ResidentFloats upload(Device device, int rows, int cols) {
        return device.upload(FloatMatrix.of(values(rows * cols), rows, cols));
    }

    private float[] values(int length) {
        return RandomF32.array(length, seed++);
    }

    private void bandwidth(Device device) {
        int length = scaled(1 << 14) * scaled(1 << 14);
        double bytes = (double) length * Float.BYTES;
        float[] values = values(length);
        try (ResidentFloats a = device.upload(values);
                ResidentFloats b = upload(device, 1, length);
                ResidentFloats c = device.allocateFloats(1, length)) {
            VoidCall copy = () -> device.copy(a, c);
            String size = " of " + (long) bytes / (1 << 20) + " MiB";
            compareWithCopy(device, "copy" + size, copy, 2, copy, bytes);
            compareWithCopy(device, "sum" + size, () -> device.sum(a), 1, copy, bytes);
            compareWithCopy(device, "add" + size, () -> device.add(a, b, c), 3, copy, bytes);
            compareWithCopy(device, "argmax" + size, () -> device.argmax(a), 1, copy, bytes);
            for (int width : SOFTMAX_WIDTHS) {
                softmax(device, values, Math.min(width, length), copy);
            }
        }
    }

    private void softmax(Device device, float[] values, int cols, VoidCall copy) {
        int rows = values.length / cols;
        try (ResidentFloats in = device.upload(FloatMatrix.of(Floats.of(values, 0, rows * cols), rows, cols));
                ResidentFloats result = device.allocateFloats(rows, cols)) {
            String name = "softmax, rows of " + cols;
            double passes = 2.0 * in.length() / values.length;
            compareWithCopy(
                    device, name, () -> device.softmax(in, result), passes, copy, (double) values.length * Float.BYTES);
            // The result is checked here, because no self-test has so many rows that one thread block handles several.
            float total = device.sum(result);
            if (!(Math.abs(total - rows) <= 1e-4 * rows)) {
                throw CommandException.failed(name + " is wrong: " + rows + " rows sum to " + total);
            }
        }
    }

    /** Times work that must read and write {@code passes} times {@code bytes}, in turns with a copy of that many. */
    private void compareWithCopy(
            Device device, String name, VoidCall work, double passes, VoidCall copy, double bytes) {
        List<Samples> nanos = time(List.of(finished(device, work), finished(device, copy)));
        double rate = passes * bytes / nanos.get(0).median();
        report.add(row(name, nanos.get(0))
                .number("GB/s", rate, Text::figure)
                .percent("of copy", rate / (2 * bytes / nanos.get(1).median())));
    }

    private static ReportRow row(String work, Samples nanos) {
        return new ReportRow().text("resident work", work).time("time", nanos);
    }

    private void topK(Device device) {
        int rows = scaled(scaled(1_000_000));
        try (ResidentFloats corpus = upload(device, rows, ROW);
                ResidentFloats query = upload(device, 1, ROW)) {
            for (Metric metric : List.of(Metric.DOT, Metric.COSINE)) {
                Samples nanos = time(List.of(
                                () -> device.topK(metric, query, corpus, TOP, new int[TOP], new float[TOP])))
                        .getFirst();
                String name = "top-" + TOP + " of " + rows + "x" + ROW + " by " + Text.label(metric);
                report.add(row(name, nanos)
                        .number("GB/s", (double) corpus.length() * Float.BYTES / nanos.median(), Text::figure));
            }
        }
    }

    private void matmul(Device device) {
        int n = scaled(4096);
        try (ResidentFloats a = upload(device, n, n);
                ResidentFloats b = upload(device, n, n);
                ResidentFloats c = device.allocateFloats(n, n)) {
            // A product with a scale factor never goes to cuBLAS, so the second call times Himada's own kernel.
            List<Samples> nanos = time(List.of(
                    finished(device, () -> device.matmul(a, b, c)),
                    finished(device, () -> device.matmul(2, a, b, 0, c))));
            for (int i = 0; i < nanos.size(); i++) {
                report.add(row("matmul " + n + "^3" + (i == 0 ? "" : ", own kernel"), nanos.get(i))
                        .number("GFLOP/s", 2.0 * n * n * n / nanos.get(i).median(), Text::figure));
            }
        }
    }

    private void cycles(AdaptiveEngine engine, Accelerator gpu) {
        int cycles = scaled(10_000);
        float[] values = values(1 << 16);
        LongConsumer repeat = count -> {
            for (int i = 0; i < count; i++) {
                try (ResidentFloats buffer = engine.device().upload(values)) {
                    engine.device().relu(buffer, buffer);
                    engine.device().sum(buffer);
                }
            }
        };
        repeat.accept(1);
        long free = gpu.residence().freeBytes();
        long allocations = engine.snapshot().device().poolMisses();
        repeat.accept(cycles);
        report.note(cycles + " cycles of upload, compute and close: "
                + (free - gpu.residence().freeBytes()) + " bytes less free, "
                + (engine.snapshot().device().poolMisses() - allocations) + " new allocations");
    }

    /**
     * Times products of heap arrays on three engines: one that chooses freely, one with no GPU, and one pinned to the
     * GPU.
     */
    private void crossover(AdaptiveEngine free, String name) {
        try (AdaptiveEngine cpu = builder().device("cpu").start();
                AdaptiveEngine gpu = builder()
                        .pin("matmul.f32", name.substring(0, name.indexOf(':')))
                        .frozen(true)
                        .start()) {
            List<AdaptiveEngine> engines = List.of(free, cpu, gpu);
            engines.forEach(AdaptiveEngine::pause);
            for (int side = 64; side <= scaled(8192); side *= 2) {
                int n = side;
                float[] a = values(n * n);
                float[] b = values(n * n);
                float[] c = new float[n * n];
                engines.forEach(engine -> engine.tune("matmul.f32", Storage.HEAP, n));
                List<Samples> nanos = time(engines.stream()
                        .<VoidCall>map(engine -> () -> engine.matmul(a, b, c, n))
                        .toList());
                report.add(new ReportRow()
                        .text("heap matmul", n + "^3")
                        .text("chosen", free.selectedName("matmul.f32", n))
                        .time("automatic", nanos.get(0))
                        .time("CPU only", nanos.get(1))
                        .time("GPU only", nanos.get(2))
                        .ratio(
                                "over the better",
                                nanos.get(0).median()
                                        / Math.min(
                                                nanos.get(1).median(),
                                                nanos.get(2).median())));
            }
            if (!free.snapshot().device().fallbacks().isEmpty()
                    || !gpu.snapshot().device().fallbacks().isEmpty()) {
                throw CommandException.failed("the GPU failed some calls, so their times are the CPU's");
            }
        }
    }

    private static VoidCall finished(Device device, VoidCall work) {
        return () -> {
            work.run();
            device.synchronize();
        };
    }

    /** Gives each call shuffled turns of at least 5 ms. */
    private static List<Samples> time(List<VoidCall> calls) {
        List<Turn> turns =
                calls.stream().map(call -> new CallTurn(call, TURN).unwoken()).toList();
        return new InterleavedTimer(turns).warm(1).run(LEAST_ROUNDS, LEAST_TIME);
    }
}
