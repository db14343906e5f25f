package dev.himada.tune;

import dev.himada.backend.Backends;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Router;
import dev.himada.dispatch.SavedResults;
import dev.himada.log.Log;
import dev.himada.policy.Measurement;
import dev.himada.settings.Settings;
import dev.himada.store.Fingerprint;
import dev.himada.store.HomeWriter;
import dev.himada.store.Profile;
import dev.himada.store.ProfileStore;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives buckets their saved measurements, and saves the new ones. The files are read once. */
final class ProfileCache {
    private final Settings settings;
    private final Backends backends;
    private final Router router;
    private final HomeWriter home;
    private final Map<Path, Profile> files = new LinkedHashMap<>();
    private final Map<String, Profile.Entry> unsaved = new LinkedHashMap<>();
    private final Set<String> stale = new HashSet<>();
    private @Nullable Fingerprint machine;
    private @Nullable Path homeFile;

    /** The number of back ends that were open when the profile was last applied. */
    private int libraries;

    ProfileCache(TuningContext engine, HomeWriter home) {
        this.settings = engine.settings();
        this.backends = engine.backends();
        this.router = engine.router();
        this.home = home;
    }

    /** Applies the profile if that has not been done, or a back end has opened since whose timings may be stale. */
    boolean refresh() {
        if (libraries == backends.libraries().size()) {
            return false;
        }
        boolean first = libraries == 0;
        libraries = backends.libraries().size();
        if (first && settings.profile != null) {
            read(settings.profile);
        }
        // Taking the machine's fingerprint is slow, so it is skipped if the home has no profiles.
        if (first
                && (settings.profile == null || !settings.frozen)
                && Files.isDirectory(ProfileStore.folder(settings.home))) {
            homeFile = new ProfileStore(settings.home, fingerprint()).file();
            read(homeFile);
        }
        if (!files.isEmpty()) {
            apply();
        }
        return true;
    }

    private void read(Path file) {
        try {
            ProfileStore.Loaded found =
                    ProfileStore.load(file, new Fingerprint(fingerprint().machine(), Map.of()));
            if (found.problem().isPresent()) {
                reject(file, found.problem().get());
            } else {
                files.put(file, found.asSaved());
            }
        } catch (IOException e) {
            Log.warn("Cannot read the profile " + file + ": " + e);
        }
    }

    private void apply() {
        Fingerprint current = fingerprint();
        Map<String, Measurement> saved = new HashMap<>();
        Set<String> unchanged = new HashSet<>(current.backends().keySet());
        Set<String> newlyStale = new HashSet<>();
        for (Map.Entry<Path, Profile> file : files.entrySet()) {
            Profile profile = file.getValue();
            Set<String> changed = current.changedBackends(profile.fingerprint());
            unchanged.retainAll(profile.fingerprint().backends().keySet());
            unchanged.removeAll(changed);
            if (!stale.containsAll(changed)) {
                newlyStale.addAll(changed);
                reject(
                        file.getKey(),
                        ProfileStore.adopt(file.getKey(), profile, current)
                                .problem()
                                .orElseThrow());
            }
            for (Profile.Entry entry : profile.entries()) {
                // A frozen engine cannot replace stale timings, and they are still its best guide.
                saved.put(
                        entry.key(),
                        settings.frozen ? entry.race() : entry.race().without(changed));
            }
        }
        newlyStale.removeAll(stale);
        stale.addAll(newlyStale);
        router.restore(new SavedResults(saved, unchanged));
        if (!settings.frozen && !newlyStale.isEmpty()) {
            for (Bucket<?> bucket : router.buckets()) {
                Measurement measured = bucket.measurement();
                if (measured != null) {
                    router.record(bucket, measured.without(newlyStale));
                }
            }
        }
    }

    /**
     * Warns of a profile's problem. If it is the home's profile, an empty save moves it aside and keeps its usable
     * entries.
     */
    private void reject(Path file, ProfileStore.Problem problem) {
        String outcome = !problem.kind().equals("stale")
                ? "It is not used."
                : settings.frozen ? "They are used all the same, since tuning is frozen." : "They are taken again.";
        Log.warn("The profile is " + problem.kind() + ", " + problem.reason() + ". " + outcome);
        if (file.equals(homeFile) && !settings.frozen) {
            save(List.of());
        }
    }

    private Fingerprint fingerprint() {
        if (machine == null) {
            machine = backends.fingerprint();
        }
        return new Fingerprint(machine.machine(), backends.versions());
    }

    /** Returns what a profile keeps of a measurement. */
    static Profile.Entry entry(Bucket<?> bucket, Measurement measured) {
        return new Profile.Entry(bucket.family.name(), bucket.storage, bucket.label(), measured, Instant.now());
    }

    /** Notes a measurement for the next flush, unless it was taken while hot. */
    void remember(Bucket<?> bucket, Measurement measured) {
        if (settings.persist
                && !settings.frozen
                && bucket.savable()
                && measured.conditions() != Measurement.Conditions.HOT) {
            unsaved.put(bucket.key(), entry(bucket, measured));
        }
    }

    boolean hasUnsaved() {
        return !unsaved.isEmpty();
    }

    void flush() {
        if (hasUnsaved() && save(List.copyOf(unsaved.values()))) {
            unsaved.clear();
        }
    }

    private boolean save(List<Profile.Entry> entries) {
        return home.write(folder -> new ProfileStore(folder, fingerprint()).save(entries, Log::warn));
    }
}
