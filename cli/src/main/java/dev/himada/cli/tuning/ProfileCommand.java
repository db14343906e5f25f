package dev.himada.cli.tuning;

import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.shell.Subcommand;
import dev.himada.engine.EngineRuntime;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.ops.Families;
import dev.himada.policy.Timing;
import dev.himada.store.DamagedFileException;
import dev.himada.store.Fingerprint;
import dev.himada.store.Profile;
import dev.himada.store.ProfileFormat;
import dev.himada.store.ProfileStore;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.terminal.UserFiles;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Manages the profile of this machine. */
@Command(name = "profile", description = "Shows, exports, imports or resets this machine's saved measurements.")
public final class ProfileCommand extends Subcommand {
    private static ProfileStore store(EngineOptions options) {
        try (EngineRuntime core = options.observe()) {
            return core.profileStore();
        }
    }

    @Command(
            description = "Lists the fingerprint, each bucket's winner, and the other profiles in the home.",
            footer = {"", "A ~ marks an estimated time."})
    void show(@Mixin EngineOptions options) throws IOException {
        ProfileStore store = store(options);
        ProfileStore.Loaded loaded = ProfileStore.load(store.file(), store.fingerprint);
        Table about = new Table().text("profile", store.file().toString());
        store.fingerprint.machine().forEach((key, value) -> about.row(List.of(key, value)));
        store.fingerprint.backends().forEach((name, version) -> about.row(List.of(name + " back end", version)));
        loaded.problem().ifPresent(problem -> about.row(List.of(problem.kind(), problem.reason())));
        about.print(out());
        out().println();
        if (loaded.profile().entries().isEmpty()) {
            say("Nothing is saved for this fingerprint yet. 'himada tune' fills it.");
        } else {
            showBuckets(loaded.profile());
        }
        showOthers(store);
    }

    private void showBuckets(Profile profile) {
        Table table = new Table()
                .text("family", "bucket", "shape", "winner")
                .numbers("time", "variants")
                .text("measured");
        for (Profile.Entry entry : profile.entries()) {
            Timing timing = entry.race().timings().get(entry.race().winner());
            table.row(List.of(
                    entry.family(),
                    entry.bucket(),
                    shape(entry),
                    entry.race().winner(),
                    timing == null ? "-" : (timing.estimated() ? "~" : "") + Text.time(timing.nanos()),
                    Integer.toString(entry.race().timings().size()),
                    Text.duration(Duration.between(entry.measured(), Instant.now())) + " ago"));
        }
        table.print(out());
    }

    /**
     * Returns an entry's shape as text. A custom family's sizing is unknown here, so for one of those it is guessed
     * from the sides.
     */
    private static String shape(Profile.Entry entry) {
        Family<?> family = Families.find(entry.family());
        Shape shape = entry.race().shape();
        return (family != null ? family.sizing() : shape.k() == 1 ? Sizing.ROWS : Sizing.PRODUCT).describe(shape);
    }

    private void showOthers(ProfileStore store) throws IOException {
        Path own = store.file();
        Path folder = Objects.requireNonNull(own.getParent());
        if (!Files.isDirectory(folder)) {
            return;
        }
        List<Path> others;
        try (Stream<Path> files = Files.list(folder)) {
            others = files.filter(file -> file.toString().endsWith(".json") && Files.isRegularFile(file))
                    .filter(file -> !file.getFileName().equals(own.getFileName()))
                    .sorted()
                    .toList();
        }
        if (!others.isEmpty()) {
            Table table = new Table().text("other profile").numbers("buckets").text("how it differs");
            others.forEach(file -> table.row(other(file, store.fingerprint)));
            out().println();
            table.print(out());
        }
    }

    private static List<String> other(Path file, Fingerprint fingerprint) {
        String name = file.getFileName().toString();
        try {
            Profile profile = ProfileFormat.read(file);
            List<String> differences = fingerprint.differences(profile.fingerprint());
            return List.of(
                    name,
                    Integer.toString(profile.entries().size()),
                    differences.isEmpty() ? "only in its file's name" : String.join("; ", differences));
        } catch (DamagedFileException e) {
            return List.of(name, "-", "damaged: " + CommandException.reason(e).replace(file + ": ", ""));
        } catch (IOException e) {
            return List.of(name, "-", "cannot be read: " + CommandException.reason(e));
        }
    }

    @Command(description = "Copies the profile to a file, or to standard output.")
    void export(@Mixin EngineOptions options, @Parameters(arity = "0..1", paramLabel = "FILE") @Nullable Path file) {
        Path source = store(options).file();
        Profile profile = read(source, true)
                .orElseThrow(() ->
                        CommandException.failed("there is no profile for this machine yet: run 'himada tune' first"));
        if (file == null) {
            out().print(Text.asciiJson(new String(ProfileFormat.write(profile), StandardCharsets.UTF_8)));
        } else {
            new OutputFile(file).write(stream -> stream.write(ProfileFormat.write(profile)));
            say("Wrote " + profile.entries().size() + " buckets to " + file);
        }
    }

    @Command(name = "import", description = "Adds an exported profile's buckets to this machine's.")
    void importFrom(
            @Mixin EngineOptions options,
            @Parameters(paramLabel = "FILE") Path file,
            @Option(names = "--force", description = "Takes the timings of another machine too, as estimates.")
                    boolean force) {
        Profile profile = read(file, false).orElseThrow();
        ProfileStore store = store(options);
        List<String> differences = store.fingerprint.differences(profile.fingerprint());
        if (!differences.isEmpty() && !force) {
            throw CommandException.badFile(
                    file,
                    "it is from another machine or mode (" + String.join("; ", differences)
                            + "): --force takes it anyway");
        }
        List<Profile.Entry> entries = profile.adoptedBy(store.fingerprint).entries().stream()
                .map(entry -> differences.isEmpty() ? entry : estimated(entry))
                .toList();
        save(store, entries, this::say);
        say("Imported " + entries.size() + " of " + profile.entries().size() + " buckets into " + store.file());
        if (!differences.isEmpty()) {
            say("Their timings are marked as estimates, because they were not measured here.");
        }
        Set<String> changed = store.fingerprint.changedBackends(profile.fingerprint());
        if (!changed.isEmpty()) {
            say("The timings of " + String.join(" and ", changed) + " were left out: they are from another version.");
        }
    }

    /** The engine takes a measured timing as proof that its variant passed its check on this machine. */
    private static Profile.Entry estimated(Profile.Entry entry) {
        Map<String, Timing> timings = new HashMap<>();
        entry.race()
                .timings()
                .forEach((name, timing) -> timings.put(name, new Timing(timing.nanos(), timing.spread(), true)));
        return entry.withTimings(timings);
    }

    @Command(description = "Sets the profile aside, so that the next start tunes afresh.")
    void reset(@Mixin EngineOptions options) throws IOException {
        say(store(options)
                .reset()
                .map(kept -> "The profile is set aside as " + kept)
                .orElse("There is no profile for this machine."));
    }

    static Optional<Profile> read(Path file, boolean mayBeMissing) {
        return mayBeMissing && !Files.exists(file)
                ? Optional.empty()
                : Optional.of(UserFiles.read(file, ProfileFormat::read));
    }

    static void save(ProfileStore store, List<Profile.Entry> entries, Consumer<String> notes) {
        try {
            store.save(entries, notes);
        } catch (IOException e) {
            throw CommandException.failed(store.file() + ": cannot write: " + CommandException.reason(e));
        }
    }
}
