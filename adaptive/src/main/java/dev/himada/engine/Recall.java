package dev.himada.engine;

import dev.himada.settings.Settings;
import dev.himada.spi.Sizing;
import dev.himada.store.Fingerprint;
import dev.himada.store.Profile;
import dev.himada.store.ProfileStore;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Gives routes their saved timings, and saves the new ones. */
final class Recall {
    private final Settings settings;
    private final Backends backends;
    private final Disk disk;
    private final Map<String, Profile.Entry> saved = new LinkedHashMap<>();
    private final Map<String, Profile.Entry> unsaved = new LinkedHashMap<>();
    private @Nullable Fingerprint fingerprint;

    /** The back ends that were open when the profile was read. One that opens later may find its timings stale. */
    private int libraries;

    Recall(Settings settings, Backends backends, Disk disk) {
        this.settings = settings;
        this.backends = backends;
        this.disk = disk;
    }

    boolean loaded() {
        return libraries > 0;
    }

    /** Returns the profile's entries, reading it on first use and when a GPU has started. */
    Collection<Profile.Entry> entries() {
        if (libraries != backends.libraries().size()) {
            backends.openCpu();
            libraries = backends.libraries().size();
            fingerprint = null;
            saved.clear();
            if (settings.profile != null) {
                read(settings.profile);
            }
            if (settings.profile == null || !settings.frozen) {
                ProfileStore store = new ProfileStore(settings.home, fingerprint());
                if (read(store.file()) && !settings.frozen) {
                    disk.write(home -> store.save(List.of(), Log::warn));
                }
            }
        }
        return saved.values();
    }

    /** Takes what is usable from a profile. Returns whether it should be set aside. */
    private boolean read(Path file) {
        try {
            ProfileStore.Loaded found = ProfileStore.load(file, fingerprint());
            // A frozen engine cannot replace stale timings, and without them it would choose among the slow variants.
            (settings.frozen ? found.withStale() : found.profile().entries())
                    .forEach(entry -> saved.put(entry.key(), entry));
            found.problem().ifPresent(this::warn);
            return found.problem().isPresent();
        } catch (IOException e) {
            Log.warn("Cannot read the profile " + file + ": " + e);
            return false;
        }
    }

    private void warn(ProfileStore.Problem problem) {
        String outcome = !problem.kind().equals("stale")
                ? "It is not used."
                : settings.frozen ? "They are used all the same, since tuning is frozen." : "They are taken again.";
        Log.warn("The profile is " + problem.kind() + ", " + problem.reason() + ". " + outcome);
    }

    private Fingerprint fingerprint() {
        if (fingerprint == null) {
            fingerprint = backends.fingerprint();
        }
        return fingerprint;
    }

    /** Gives a route that has no timings those of the profile, if it has any. Only known variants' are ever used. */
    void restore(Route<?> route) {
        if (!route.timings.isEmpty() || entries().isEmpty()) {
            return;
        }
        Sizing sizing = route.family.sizing();
        Profile.Entry entry = saved.get(route.key());
        if (entry != null
                && sizing.fits(entry.shape())
                && (sizing.bucket(entry.shape()) == route.bucket
                        || entry.shape().equals(route.shape))) {
            route.shape = entry.shape();
            route.merge(entry.timings());
            route.entered.addAll(entry.timings().keySet());
            route.extrapolated = entry.extrapolated();
            route.champion = entry.champion();
            route.decided = true;
        }
    }

    /** Notes a route's timings for the next flush, unless any was taken while hot. */
    void remember(Route<?> route) {
        if (!route.takenHot && !settings.frozen && route.champion != null) {
            unsaved.put(route.key(), route.entry(route.champion));
        }
    }

    void flush() {
        if (!unsaved.isEmpty()) {
            List<Profile.Entry> batch = List.copyOf(unsaved.values());
            unsaved.clear();
            entries();
            disk.write(home -> new ProfileStore(home, fingerprint()).save(batch, Log::warn));
        }
    }
}
