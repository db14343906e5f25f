package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.ChildProcess;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.Report;
import dev.himada.tools.timing.ReportRow;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.management.CompilationMXBean;
import java.lang.management.ManagementFactory;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Times families beside their plain loops on one thread, at shapes that a seed draws, so that each run has some that nobody tuned to.
 * All cells share one JVM, as the calls of a program do, and the engine runs what it predicts.
 */
public final class SweepStudy {
    private static final Duration TURN = Duration.ofMillis(3);
    private static final int MOST_TRIES = 8;
    private static final int LEAST_ELEMENTS = 256;
    private static final int LEAST_NUMPY_ELEMENTS = 1 << 16;

    private final Random random;
    private final @Nullable String python;

    /** Takes the Python that has NumPy, if that is to be timed too. */
    public SweepStudy(long seed, @Nullable String python) {
        this.python = python;
        this.random = new Random(seed);
    }

    /** Empty lists stand for every family on f32 and f64, and for drawn sizes. A quick run leaves out the largest. */
    public void measure(
            List<String> families, List<String> sizes, List<String> storages, boolean quick, Report report) {
        List<String> names = !families.isEmpty()
                ? families
                : Families.all().stream()
                        .map(Family::name)
                        .filter(name -> name.endsWith(".f64") && !name.startsWith("formula"))
                        .flatMap(name -> Stream.of(name.replace(".f64", ".f32"), name))
                        .toList();
        List<Cell> cells = new ArrayList<>();
        for (String name : names) {
            cells.addAll(CellSelection.cells(
                    List.of(name), sizes.isEmpty() ? draw(Families.named(name), quick) : sizes, storages, false));
        }
        try (AdaptiveEngine engine = Cell.builder(1)
                        .persist(false)
                        .backends("native")
                        .frozen(true)
                        .start();
                ChildProcess numPy = python == null ? null : startNumPy(python)) {
            engine.tune("dot.f32", Storage.HEAP, LEAST_ELEMENTS);
            report.run(cells.stream()
                    .map(cell -> new Report.Step(cell.work().toString(), () -> report.add(time(engine, cell, numPy))))
                    .toList());
        }
    }

    /** Returns short, narrow, wide and very large sizes. */
    private List<String> draw(Family<?> family, boolean quick) {
        int cols = between(2, 16);
        List<String> sizes = switch (family.sizing().dimensions()) {
            case 1 ->
                List.of(
                        "" + between(LEAST_ELEMENTS, 512),
                        "" + between(512, 8192),
                        "" + between(8192, 1 << 18),
                        "" + between(1 << 22, 1 << 24));
            case 2 ->
                List.of(
                        Math.ceilDiv(LEAST_ELEMENTS, cols) + "x" + cols,
                        between(4096, 65_536) + "x" + between(2, 4),
                        between(1024, 16_384) + "x" + between(5, 16),
                        between(256, 2048) + "x" + between(17, 128),
                        between(2, 8) + "x" + between(256, 1024),
                        between(8192, 32_768) + "x" + between(128, 256));
            default ->
                List.of(
                        between(1024, 16_384) + "x" + between(2, 16) + "x" + between(2, 16),
                        between(1, 4) + "x" + between(2, 16) + "x" + between(1024, 16_384),
                        between(2, 8) + "x" + between(256, 4096) + "x" + between(2, 8),
                        between(8, 32) + "x" + between(32, 64) + "x" + between(8, 32),
                        between(128, 512) + "x" + between(128, 512) + "x" + between(128, 512));
        };
        return quick ? sizes.subList(0, sizes.size() - 1) : sizes;
    }

    /** Draws a number whose logarithm is uniform. */
    private int between(int least, int most) {
        return (int) (least * Math.pow((most + 1.0) / least, random.nextDouble()));
    }

    private static ChildProcess startNumPy(String python) {
        try (InputStream script = Objects.requireNonNull(SweepStudy.class.getResourceAsStream("sweep.py"))) {
            return new ChildProcess(
                    python,
                    List.of(python, "-c", new String(script.readAllBytes(), StandardCharsets.UTF_8)),
                    environment -> environment.putAll(Map.of("OMP_NUM_THREADS", "1", "OPENBLAS_NUM_THREADS", "1")));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** One matrix in three is given to the engine with gaps between its rows. Its rivals still get theirs without. */
    private ReportRow time(AdaptiveEngine engine, Cell cell, @Nullable ChildProcess numPy) {
        Workload work = cell.work();
        boolean strided = work.shape().size() > 1 && random.nextInt(3) == 0;
        Operands operands = strided ? cell.operands().strided() : cell.operands();
        engine.tune(cell.work().family(), cell.storage(), cell.work().sides());
        List<Turn> turns = new ArrayList<>(
                List.of(new CallTurn(operands.call(engine), TURN), new CallTurn(operands.plainLoop(), TURN)));
        if (numPy != null && work.volume() >= LEAST_NUMPY_ELEMENTS && !Double.isNaN(numPy.nanos(work.toString()))) {
            turns.add(() -> numPy.nanos(work.toString()));
        }
        InterleavedTimer timer = new InterleavedTimer(turns);
        // A new shape can send shared code back to the JIT, so a cell is timed until nothing was compiled meanwhile.
        CompilationMXBean compiler = ManagementFactory.getCompilationMXBean();
        List<Samples> times;
        long compiled;
        int tries = 0;
        do {
            compiled = compiler.getTotalCompilationTime();
            times = timer.settle(10).run(7, Duration.ZERO);
        } while (compiler.getTotalCompilationTime() > compiled + 1 && ++tries < MOST_TRIES);
        return new ReportRow()
                .text("family", cell.work().family())
                .aligned("size", Text.shape(cell.work().shape()))
                .text("storage", Text.label(cell.storage()) + (strided ? ",strided" : ""))
                .text("variant", cell.selected(engine))
                .time("engine", times.getFirst())
                .time("plain", times.get(1))
                .ratio("speed-up", times.get(1), times.getFirst())
                .ratio(
                        "over NumPy",
                        times.size() > 2
                                ? times.getLast().over(times.getFirst()).median()
                                : Double.NaN);
    }
}
