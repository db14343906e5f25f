package dev.himada.cli.demo;

import static dev.himada.tools.workload.ElementType.F32;

import dev.himada.AdaptiveEngine;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.race.Effort;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.InterleavedTimer;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.io.PrintWriter;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Races the core families as the start-up benchmark does, and shows each winner beside a plain loop. */
final class StartupTable {
    private StartupTable() {}

    static void print(AdaptiveEngine engine, int length, PrintWriter out) {
        Table table = new Table()
                .text("family")
                .numbers("size", "variants")
                .text("winner")
                .numbers("its time", "plain loop", "speed-up");
        Stream.concat(
                        Stream.of("dot", "sum", "min", "max", "argmax", "clamp", "softmax")
                                .map(operation -> Workload.of(operation, F32, length)),
                        Stream.of(Workload.of("matmul", F32, 64)))
                .forEach(work -> table.row(row(engine, work)));
        table.print(out);
    }

    private static List<String> row(AdaptiveEngine engine, Workload work) {
        Family<?> family = Families.named(work.family());
        Explanation race = Internals.of(engine)
                .retune(family, Storage.HEAP, family.sizing().shape(work.sides()), Effort.QUICK);
        List<Explanation.Candidate> timed = race.candidates().stream()
                .filter(one -> one.nanos().isPresent())
                .toList();
        double nanos = timed.stream()
                .filter(one -> one.name().equals(race.selected()))
                .flatMapToDouble(one -> one.nanos().stream())
                .findAny()
                .orElse(Double.NaN);
        double plain = new InterleavedTimer(
                        List.of(new CallTurn(Operands.of(work, Storage.HEAP).plainLoop(), Duration.ofMillis(5))))
                .settle(12)
                .run(7, Duration.ZERO)
                .getFirst()
                .median();
        return List.of(
                work.family(),
                Text.shape(work.shape()),
                Integer.toString(timed.size()),
                race.selected(),
                Text.known(nanos, Text::time),
                Text.time(plain),
                Text.known(plain / nanos, ratio -> Text.figure(ratio) + "x"));
    }
}
