package dev.himada.cli.demo;

import static dev.himada.tools.workload.ElementType.F32;
import static dev.himada.tools.workload.ElementType.F64;

import dev.himada.AdaptiveEngine;
import dev.himada.BackendStatus;
import dev.himada.api.Storage;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.race.Effort;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.io.IOException;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** Tunes the core families, and prints each variant's time. */
@Command(name = "demo", description = "Races the variants of the core families on this machine, and shows the winners.")
public final class DemoCommand extends Subcommand implements Callable<Integer> {
    private static final List<Workload> WORKLOADS = Stream.of(
                    sizes("dot", F32, 16, 768, 65_536),
                    sizes("dot", F64, 768),
                    sizes("sum", F32, 768, 65_536),
                    sizes("min", F32, 768, 65_536),
                    sizes("max", F32, 768, 65_536),
                    sizes("argmax", F32, 768, 65_536),
                    sizes("clamp", F32, 768, 65_536),
                    sizes("softmax", F32, 1024, 65_536),
                    sizes("matmul", F32, 8, 48, 192))
            .flatMap(List::stream)
            .toList();

    @Option(
            names = "--adapt",
            description = "Shows the engine meet a simulated heat wave and a slowed variant instead.")
    private boolean adapt;

    private static List<Workload> sizes(String operation, ElementType type, int... sizes) {
        return Arrays.stream(sizes)
                .mapToObj(size -> Workload.of(operation, type, size))
                .toList();
    }

    @Override
    public Integer call() throws IOException {
        if (adapt) {
            new AdaptDemo(out()).run();
        } else {
            race(out());
        }
        return 0;
    }

    private void race(PrintWriter out) {
        RaceTables tables = new RaceTables();
        // One thread, like the plain loop that the speed-up is against.
        try (AdaptiveEngine engine = AdaptiveEngine.builder()
                .startupBudget(Duration.ZERO)
                .persist(false)
                .threads(1)
                .start()) {
            printBackends(engine.backends(), out);
            try (Progress progress = progress(WORKLOADS.size())) {
                for (Workload work : WORKLOADS) {
                    progress.step(work.toString());
                    Family<?> family = Families.named(work.family());
                    tables.add(
                            work,
                            Internals.of(engine)
                                    .retune(
                                            family,
                                            Storage.HEAP,
                                            family.sizing().shape(work.sides()),
                                            Effort.NORMAL),
                            plainNanos(work));
                }
            }
        }
        tables.print(out);
    }

    private static double plainNanos(Workload work) {
        Turn loop = new CallTurn(Operands.of(work, Storage.HEAP).plainLoop(), Duration.ofMillis(5));
        return new InterleavedTimer(List.of(loop))
                .settle(12)
                .run(7, Duration.ZERO)
                .getFirst()
                .median();
    }

    private static void printBackends(List<BackendStatus> backends, PrintWriter out) {
        Table table = new Table().text("back end", "state", "detail");
        for (BackendStatus backend : backends) {
            table.row(List.of(backend.name(), backend.available() ? "ready" : "missing", backend.detail()));
            if (!backend.remedy().isEmpty()) {
                table.row(List.of("", "remedy", backend.remedy()));
            }
        }
        table.print(out);
        out.flush();
    }
}
