package dev.himada.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;

/** The profile of one fingerprint in a home, which several processes may add to at once. */
public final class ProfileStore {
    /**
     * What can be used of a profile.
     *
     * @param problem why some or all of it cannot
     * @param asSaved the profile with the versions and the timings of back ends that have changed
     */
    public record Loaded(Profile profile, Optional<Problem> problem, Profile asSaved) {
        Loaded(Profile profile, Optional<Problem> problem) {
            this(profile, problem, profile);
        }
    }

    /** Why a profile is set aside. The kind is {@code damaged}, {@code foreign} or {@code stale}. */
    public record Problem(String kind, String reason) {}

    public final Fingerprint fingerprint;
    private final SharedFile file;

    public ProfileStore(Path home, Fingerprint fingerprint) {
        this.fingerprint = fingerprint;
        this.file = new SharedFile(folder(home).resolve(fingerprint.id() + ".json"));
    }

    /** Returns the folder of a home's profiles. */
    public static Path folder(Path home) {
        return home.resolve("profiles");
    }

    public Path file() {
        return file.path;
    }

    /** Reads any profile for use under {@code fingerprint}, and changes nothing. A missing one is empty. */
    public static Loaded load(Path file, Fingerprint fingerprint) throws IOException {
        Profile empty = new Profile(fingerprint, List.of());
        if (!Files.exists(file)) {
            return new Loaded(empty, Optional.empty());
        }
        Profile saved;
        try {
            saved = ProfileFormat.read(file);
        } catch (DamagedFileException e) {
            return new Loaded(empty, Optional.of(new Problem("damaged", String.valueOf(e.getMessage()))));
        }
        List<String> differences = fingerprint.differences(saved.fingerprint());
        if (!differences.isEmpty()) {
            return new Loaded(
                    empty,
                    Optional.of(new Problem(
                            "foreign",
                            file + ": it is from another machine or mode: " + String.join("; ", differences))));
        }
        return adopt(file, saved.rebucketed(), fingerprint);
    }

    /** Takes a profile of this machine for use with the back ends of {@code fingerprint}. */
    public static Loaded adopt(Path file, Profile saved, Fingerprint fingerprint) {
        Set<String> changed = fingerprint.changedBackends(saved.fingerprint());
        return new Loaded(
                saved.adoptedBy(fingerprint),
                changed.isEmpty()
                        ? Optional.empty()
                        : Optional.of(new Problem(
                                "stale",
                                file + ": the timings of " + String.join(" and ", changed)
                                        + " are from another version")),
                saved);
    }

    /**
     * Adds entries to what is on disk. A file that has a problem is first kept under another name.
     *
     * @param notes is told that name
     */
    public void save(List<Profile.Entry> entries, Consumer<String> notes) throws IOException {
        file.change(() -> {
            Loaded loaded = load(file.path, fingerprint);
            if (loaded.problem().isPresent()) {
                notes.accept("The profile is set aside as "
                        + file.copyAside(loaded.problem().get().kind()));
            }
            file.replace(ProfileFormat.write(loaded.profile().with(entries)));
        });
    }

    /** Sets the profile aside, so that the next start tunes afresh. Returns its new name, if there was one. */
    public Optional<Path> reset() throws IOException {
        List<Path> moved = new ArrayList<>();
        if (Files.exists(file.path)) {
            file.change(() -> moved.add(file.setAside("reset")));
        }
        return moved.stream().findAny();
    }
}
