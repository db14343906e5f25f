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
import dev.himada.internal.Median;
import dev.himada.ops.device.Accelerator;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.LongConsumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Measures the GPU through the public API. Its calls take so long that a plain clock times them well, without JMH. */
public final class GpuStudy {
    private static final int ROW = 384;
    private static final int TOP = 10;

    /**
     * The row widths of classifiers, attention and vocabularies, and the least favourable width for each softmax
     * kernel.
     */
    private static final int[] SOFTMAX_WIDTHS = {10, 32, 128, 1000, 2049, 4096, 8193, 32_768, 50_257, 131_072, 1 << 22};

    private static final int LEAST_ROUNDS = 15;
    private static final long ROUNDS_NANOS = 600_000_000;

    private final boolean quick;
    private final PrintWriter out;
    private final SplittableRandom random = new SplittableRandom(1);

    /** A quick study divides each dimension by 16, and only shows that everything runs. */
    public GpuStudy(boolean quick, PrintWriter out) {
        this.quick = quick;
        this.out = out;
    }

    public void run() {
        try (AdaptiveEngine engine = builder().start()) {
            Accelerator gpu = Internals.of(engine)
                    .accelerator()
                    .orElseThrow(() -> CommandException.failed("there is no GPU to measure: see 'himada devices'"));
            out.println(Text.safe(gpu.description()));
            Table table = new Table().text("resident work").numbers("time", "rate", "of copy");
            bandwidth(engine.device(), table);
            topK(engine.device(), table);
            matmul(engine.device(), table);
            table.print(out);
            cycles(engine, gpu);
            out.flush();
            crossover(engine, engine.device().name());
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
        float[] values = new float[length];
        for (int i = 0; i < length; i++) {
            values[i] = random.nextFloat(-1, 1);
        }
        return values;
    }

    private void bandwidth(Device device, Table table) {
        int length = scaled(1 << 14) * scaled(1 << 14);
        double bytes = (double) length * Float.BYTES;
        float[] values = values(length);
        try (ResidentFloats a = device.upload(values);
                ResidentFloats b = upload(device, 1, length);
                ResidentFloats c = device.allocateFloats(1, length)) {
            Runnable copy = () -> device.copy(a, c);
            String size = " of " + (long) bytes / (1 << 20) + " MiB";
            compareWithCopy(device, table, "copy" + size, copy, 2, copy, bytes);
            compareWithCopy(device, table, "sum" + size, () -> device.sum(a), 1, copy, bytes);
            compareWithCopy(device, table, "add" + size, () -> device.add(a, b, c), 3, copy, bytes);
            compareWithCopy(device, table, "argmax" + size, () -> device.argmax(a), 1, copy, bytes);
            for (int width : SOFTMAX_WIDTHS) {
                softmax(device, table, values, Math.min(width, length), copy);
            }
        }
    }

    private static void softmax(Device device, Table table, float[] values, int cols, Runnable copy) {
        int rows = values.length / cols;
        try (ResidentFloats in = device.upload(FloatMatrix.of(Floats.of(values, 0, rows * cols), rows, cols));
                ResidentFloats result = device.allocateFloats(rows, cols)) {
            String name = "softmax, rows of " + cols;
            double passes = 2.0 * in.length() / values.length;
            compareWithCopy(
                    device,
                    table,
                    name,
                    () -> device.softmax(in, result),
                    passes,
                    copy,
                    (double) values.length * Float.BYTES);
            // The result is checked here, because no self-test has so many rows that one thread block handles several.
            float total = device.sum(result);
            if (!(Math.abs(total - rows) <= 1e-4 * rows)) {
                throw CommandException.failed(name + " is wrong: " + rows + " rows sum to " + total);
            }
        }
    }

    /** Times work that must read and write {@code passes} times {@code bytes}, in turns with a copy of that many. */
    private static void compareWithCopy(
            Device device, Table table, String name, Runnable work, double passes, Runnable copy, double bytes) {
        double[] nanos = medians(List.of(finished(device, work), finished(device, copy)));
        double rate = passes * bytes / nanos[0];
        table.row(List.of(
                name,
                millis(nanos[0]),
                format("%.0f GB/s", rate),
                format("%.0f%%", 100 * rate / (2 * bytes / nanos[1]))));
    }

    private void topK(Device device, Table table) {
        int rows = scaled(scaled(1_000_000));
        try (ResidentFloats corpus = upload(device, rows, ROW);
                ResidentFloats query = upload(device, 1, ROW)) {
            for (Metric metric : List.of(Metric.DOT, Metric.COSINE)) {
                double nanos = medians(
                        List.of(() -> device.topK(metric, query, corpus, TOP, new int[TOP], new float[TOP])))[0];
                table.row(List.of(
                        "top-" + TOP + " of " + rows + "x" + ROW + " by "
                                + metric.name().toLowerCase(Locale.ROOT),
                        millis(nanos),
                        format("%.0f GB/s", (double) corpus.length() * Float.BYTES / nanos),
                        "-"));
            }
        }
    }

    private void matmul(Device device, Table table) {
        int n = scaled(4096);
        try (ResidentFloats a = upload(device, n, n);
                ResidentFloats b = upload(device, n, n);
                ResidentFloats c = device.allocateFloats(n, n)) {
            // A product with a scale factor never goes to cuBLAS, so the second call times Himada's own kernel.
            double[] nanos = medians(List.of(
                    finished(device, () -> device.matmul(a, b, c)),
                    finished(device, () -> device.matmul(2, a, b, 0, c))));
            for (int i = 0; i < nanos.length; i++) {
                table.row(List.of(
                        "matmul " + n + "^3" + (i == 0 ? "" : ", own kernel"),
                        millis(nanos[i]),
                        format("%.0f GFLOP/s", 2.0 * n * n * n / nanos[i]),
                        "-"));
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
        out.println(cycles + " cycles of upload, compute and close: "
                + (free - gpu.residence().freeBytes()) + " bytes less free, "
                + (engine.snapshot().device().poolMisses() - allocations) + " new allocations");
    }

    /**
     * Times products of heap arrays on three engines: one that chooses freely, one with no GPU, and one pinned to the
     * GPU.
     */
    private void crossover(AdaptiveEngine free, String name) {
        Table table = new Table()
                .text("heap matmul", "chosen")
                .numbers("automatic", "CPU only", "GPU only", "over the better");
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
                double[] nanos = medians(engines.stream()
                        .<Runnable>map(engine -> () -> engine.matmul(a, b, c, n))
                        .toList());
                table.row(List.of(
                        n + "^3",
                        free.selectedName("matmul.f32", n),
                        millis(nanos[0]),
                        millis(nanos[1]),
                        millis(nanos[2]),
                        format("%.2fx", nanos[0] / Math.min(nanos[1], nanos[2]))));
            }
            if (!free.snapshot().device().fallbacks().isEmpty()
                    || !gpu.snapshot().device().fallbacks().isEmpty()) {
                throw CommandException.failed("the GPU failed some calls, so their times are the CPU's");
            }
        } finally {
            table.print(out);
        }
    }

    private static Runnable finished(Device device, Runnable work) {
        return () -> {
            work.run();
            device.synchronize();
        };
    }

    /** Returns the median time of each call, over shuffled rounds in which each has a turn of at least 5 ms. */
    private static double[] medians(List<Runnable> calls) {
        List<List<Double>> samples = Stream.<List<Double>>generate(ArrayList::new)
                .limit(calls.size())
                .toList();
        calls.forEach(Runnable::run);
        long end = System.nanoTime() + ROUNDS_NANOS;
        List<Integer> order =
                new ArrayList<>(IntStream.range(0, calls.size()).boxed().toList());
        for (int round = 0; round < LEAST_ROUNDS || System.nanoTime() < end; round++) {
            Collections.shuffle(order, new Random(round));
            for (int index : order) {
                long start = System.nanoTime();
                int count = 0;
                do {
                    calls.get(index).run();
                    count++;
                } while (System.nanoTime() - start < 5_000_000);
                samples.get(index).add((double) (System.nanoTime() - start) / count);
            }
        }
        return samples.stream().mapToDouble(Median::of).toArray();
    }

    private static String millis(double nanos) {
        return format(nanos < 1e6 ? "%.4f ms" : "%.2f ms", nanos / 1e6);
    }

    private static String format(String pattern, double value) {
        return String.format(Locale.ROOT, pattern, value);
    }
}
