package dev.himada.cli.status;

import dev.himada.engine.EngineRuntime;
import dev.himada.settings.Settings;
import dev.himada.store.Profile;
import dev.himada.store.ProfileStore;
import dev.himada.tools.terminal.UserFiles;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** The saved profile entries that an engine on this machine may use. */
public record SavedProfile(Path file, List<Profile.Entry> entries, Optional<String> problem) {
    /** Reads the shipped profile, if there is one, and then the home's, whose entries come last. */
    public static SavedProfile of(EngineRuntime core) {
        Settings settings = core.settings();
        Path home = core.profileStore().file();
        List<Path> files = settings.profile == null
                ? List.of(home)
                : settings.frozen ? List.of(settings.profile) : List.of(settings.profile, home);
        List<ProfileStore.Loaded> loaded = files.stream()
                .map(file -> UserFiles.read(file, path -> ProfileStore.load(path, core.fingerprint())))
                .toList();
        return new SavedProfile(
                files.getLast(),
                loaded.stream().flatMap(one -> one.profile().entries().stream()).toList(),
                loaded.stream()
                        .flatMap(one -> one.problem().stream())
                        .map(ProfileStore.Problem::reason)
                        .findFirst());
    }

    /** Returns the time since its newest measurement. */
    public Optional<Duration> age() {
        return entries.stream()
                .map(Profile.Entry::measured)
                .max(Comparator.naturalOrder())
                .map(newest -> Duration.between(newest, Instant.now()));
    }
}
