package dev.himada.cli.tuning;

import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.ops.Families;
import dev.himada.race.Effort;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Names;
import dev.himada.tools.terminal.Progress;
import dev.himada.tools.terminal.Table;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.ArgGroup;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Fills the profile ahead of time. */
@Command(name = "tune", description = "Races the variants now and saves the profile, so that programs start tuned.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class TuneCommand extends Subcommand implements Runnable {
    static final class Depth {
        @Option(names = "--quick", description = "Three sizes of each family, in short races.")
        boolean quick;

        @Option(names = "--thorough", description = "Every size to 16M elements, and skinny shapes, in long races.")
        boolean thorough;
    }

    private record Job(Family<?> family, Storage storage, Shape shape) {}

    @Mixin
    private EngineOptions options;

    @ArgGroup
    private Depth depth = new Depth();

    @Option(
            names = "--family",
            paramLabel = "FAMILY",
            split = ",",
            description = "Such as dot or dot.f32. Default: the core families.")
    private List<String> names = new ArrayList<>();

    @Option(
            names = "--size",
            paramLabel = "SIZE",
            split = ",",
            description = "These sizes, such as 768 or 597x64x50, in place of the usual ones.")
    private List<String> sizes = new ArrayList<>();

    @Option(
            names = "--storage",
            paramLabel = "KIND",
            split = ",",
            defaultValue = "heap",
            description = "heap (default), off-heap, mixed, shared or mapped.")
    private List<String> storages;

    @Override
    public void run() {
        Effort effort = depth.quick ? Effort.QUICK : depth.thorough ? Effort.THOROUGH : Effort.NORMAL;
        List<Job> jobs = jobs(effort);
        Table table = new Table()
                .text("family", "bucket")
                .numbers("size")
                .text("winner")
                .numbers("time");
        Path profile;
        Instant start = Instant.now();
        try (EngineRuntime core = Internals.of(
                        options.builder().frozen(false).persist(true).start());
                Progress progress = progress(jobs.size())) {

            for (Job job : jobs) {
                progress.step(job.family() + " " + job.family().sizing().describe(job.shape()));
                Explanation result = core.retune(job.family(), job.storage(), job.shape(), effort);
                Explanation.Candidate best = result.candidates().getFirst();
                table.row(List.of(
                        result.family(), result.bucket(), result.shape(), best.name(), ExplainCommand.time(best)));
            }
            profile = core.profileStore().file();
        }
        table.print(out());
        out().flush();
        long saved = ProfileCommand.read(profile, true).stream()
                .flatMap(found -> found.entries().stream())
                .filter(entry -> !entry.measured().isBefore(start))
                .count();
        if (saved == 0) {
            throw CommandException.failed("nothing was saved to " + profile
                    + ": it cannot be written, or the machine was too hot for the timings to be kept");
        }
        say("Saved " + saved + " buckets to " + profile);
    }

    private List<Job> jobs(Effort effort) {

        List<Job> jobs = new ArrayList<>();
        for (Family<?> family : Names.families(names, Families.core())) {
            for (String storage : storages) {
                for (String size : sizes.isEmpty() ? UsualSizes.of(family.sizing(), effort) : sizes) {
                    jobs.add(new Job(
                            family, Names.storage(storage), family.sizing().shape(Names.sides(size))));
                }
            }
        }
        return jobs;
    }
}
