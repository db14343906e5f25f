package dev.himada.bench.cold;

import dev.himada.bench.cold.ColdReportRow.Target;
import dev.himada.bench.cold.ColdReportRow.Unit;
import dev.himada.bench.cold.program.LightProgram;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Measures the CPU time that the library's threads take from a program that makes few calls. It takes one round. */
final class LightCase implements ColdCase {
    @Override
    public void measure(ChildLauncher launcher, int rounds, ColdReport report) throws IOException {
        TempHomes homes = launcher.homes();
        boolean vectorApi = launcher.vectorApi();
        ChildJvm plain = launcher.run(homes.empty(), LightProgram.class, "run", "2", "60");
        fill(report.row("light, first minute", vectorApi, "empty", Unit.SHARE_OF_CORE, Target.atMost(0.1)), plain, 0);
        fill(
                report.row("light, second minute", vectorApi, "empty", Unit.SHARE_OF_CORE, Target.atMost(0.005)),
                plain,
                1);

        Path profiled = homes.empty();
        launcher.run(profiled, LightProgram.class, "tune");
        ChildJvm frozen = launcher.run(
                homes.withProfileOf(profiled), List.of("-Dhimada.frozen=true"), LightProgram.class, "run", "1", "60");
        fill(report.row("light, frozen", vectorApi, "profile", Unit.SHARE_OF_CORE, Target.atMost(0.01)), frozen, 0);
    }

    private static void fill(ColdReportRow row, ChildJvm child, int minute) throws IOException {
        row.add(child.numbers("background").get(minute));
        row.shares.put("workers", child.numbers("workers").get(minute));
        row.shares.put("JIT", child.numbers("jit").get(minute));
        row.shares.put("process", child.numbers("process").get(minute));
        row.notes.add(
                child.values("calls").get(minute) + " calls in " + Math.round(child.number("buckets")) + " buckets");
    }
}
