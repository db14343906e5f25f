package dev.himada.bench.cold;

import dev.himada.bench.cold.Row.Target;
import dev.himada.bench.cold.Row.Unit;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;

/** Measures the CPU time that the library's threads take from a program that makes few calls. It takes one round. */
final class LightCase implements Case {
    @Override
    public void measure(Launcher launcher, int rounds, Report report) throws IOException {
        Homes homes = launcher.homes();
        boolean vectorApi = launcher.vectorApi();
        Child plain = launcher.run(homes.empty(), LightProgram.class, "run", "2", "60");
        fill(report.row("light, first minute", vectorApi, "empty", Unit.SHARE_OF_CORE, Target.atMost(0.1)), plain, 0);
        fill(
                report.row("light, second minute", vectorApi, "empty", Unit.SHARE_OF_CORE, Target.atMost(0.005)),
                plain,
                1);

        Path profiled = homes.empty();
        launcher.run(profiled, LightProgram.class, "tune");
        Child frozen = launcher.run(
                homes.withProfileOf(profiled), List.of("-Dhimada.frozen=true"), LightProgram.class, "run", "1", "60");
        fill(report.row("light, frozen", vectorApi, "profile", Unit.SHARE_OF_CORE, Target.atMost(0.01)), frozen, 0);
    }

    private static void fill(Row row, Child child, int minute) throws IOException {
        row.add(child.numbers("background").get(minute));
        row.shares.put("workers", child.numbers("workers").get(minute));
        row.shares.put("JIT", child.numbers("jit").get(minute));
        row.shares.put("process", child.numbers("process").get(minute));
        row.notes.add(
                child.values("calls").get(minute) + " calls in " + Math.round(child.number("buckets")) + " buckets");
    }
}
