package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.PairProgram;
import java.io.IOException;
import java.util.List;

/** Compares each of two shapes of equal work in one program with the same shape alone in another. */
final class PairsCase implements ColdCase {
    /** The shapes of each pair, in the order in which they are first called. */
    private static final List<List<String>> PAIRS = List.of(
            List.of("matmul:64x512x512", "matmul:1x4096x4096"),
            List.of("matmul:256x256x256", "matmul:4x2048x2048"),
            List.of("matmul:4096x64x64", "matmul:4096x4096x1"),
            List.of("matmul:256x256x256", "matmul:1024x16x1024"),
            List.of("top-k:64x384x1000", "top-k:1x384x64000"),
            List.of("softmax:4096x16", "softmax:1x65536"));

    private static final int WARM_TURNS = 3;
    private static final int WARM_TURN_MILLIS = 1000;
    private static final int TIMED_TURNS = 15;
    private static final int TIMED_TURN_MILLIS = 100;

    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        for (int round = 0; round < rounds; round++) {
            for (List<String> shapes : PAIRS) {
                try (ChildJvm shared = start(launcher, shapes.get(0), shapes.get(1));
                        ChildJvm first = start(launcher, shapes.get(0));
                        ChildJvm second = start(launcher, shapes.get(1))) {
                    List<ChildJvm> all = List.of(shared, first, second);
                    for (ChildJvm child : all) {
                        child.await("ready");
                    }
                    takeTurns(shapes, shared, List.of(first, second), launcher.vectorApi(), report);
                    for (ChildJvm child : all) {
                        child.finish();
                    }
                }
            }
        }
    }

    private static ChildJvm start(ChildLauncher launcher, String... shapes) throws IOException {
        return launcher.start(launcher.homes().empty(), List.of(), PairProgram.class, shapes);
    }

    private static void takeTurns(
            List<String> shapes, ChildJvm shared, List<ChildJvm> alone, boolean vectorApi, ColdReport report)
            throws IOException {
        for (int turn = 0; turn < WARM_TURNS + TIMED_TURNS; turn++) {
            boolean timed = turn >= WARM_TURNS;
            for (int i = 0; i < shapes.size(); i++) {
                String request = shapes.get(i) + " " + (timed ? TIMED_TURN_MILLIS : WARM_TURN_MILLIS);
                // The two JVMs go first by turns, so that neither gains from its place in the order.
                boolean sharedFirst = turn % 2 == 0;
                double earlier = (sharedFirst ? shared : alone.get(i)).ask(request, "nanos");
                double later = (sharedFirst ? alone.get(i) : shared).ask(request, "nanos");
                if (timed) {
                    String other = shapes.get(1 - i);
                    String name = "pairs, " + shapes.get(i).replace(':', ' ') + " with "
                            + other.substring(other.indexOf(':') + 1);
                    report.row(name, vectorApi, "empty", Unit.NANOSECONDS, Target.atMost(1.1))
                            .add(sharedFirst ? earlier : later, sharedFirst ? later : earlier);
                }
            }
        }
    }
}
