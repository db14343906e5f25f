package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file {@code adapt.json} and its archives {@code adapt.1.json}, {@code adapt.2.json} and on, oldest first. */
public final class AdaptLog {
    /** The events at which the file becomes an archive. */
    public static final int CAPACITY = 2000;

    /** A file that has not changed for this long is not being written. */
    private static final long QUIET_MILLIS = 2000;

    private static final long PATIENCE_NANOS = 5_000_000_000L;
    private static final long POLL_NANOS = 10_000_000;

    private static final Pattern ARCHIVE = Pattern.compile("adapt\\.(\\d{1,15})\\.json");

    private final Path home;
    private final SharedFile file;

    public AdaptLog(Path home) {
        this.home = home;
        this.file = new SharedFile(home.resolve("adapt.json"));
    }

    public Path file() {
        return file.path;
    }

    /**
     * Moves events from a queue to the log, where they outlive a kill of any process. If this fails, the queue keeps
     * those that were not written.
     *
     * @param archives how many archives to keep
     * @param notes is told when a damaged file is set aside
     */
    public void append(Deque<LogEvent> events, int archives, Consumer<String> notes) throws IOException {
        file.change(() -> {
            List<LogEvent> current = readOrSetAside(notes);
            while (!events.isEmpty()) {
                if (current.size() >= CAPACITY) {
                    archive(archives);
                    current.clear();
                }
                List<LogEvent> batch =
                        events.stream().limit(CAPACITY - current.size()).toList();
                current.addAll(batch);
                file.replace(current.stream()
                        .map(LogEvent::toString)
                        .collect(Collectors.joining(",\n", "[\n", "\n]\n"))
                        .getBytes(StandardCharsets.UTF_8));
                batch.forEach(unused -> events.remove());
            }
        });
    }

    private List<LogEvent> readOrSetAside(Consumer<String> notes) throws IOException {
        try {
            return readSettled(file.path);
        } catch (NoSuchFileException e) {
            return new ArrayList<>();
        } catch (DamagedFileException e) {
            notes.accept(e.getMessage() + ". It is kept as "
                    + file.setAside("damaged").getFileName());
            return new ArrayList<>();
        }
    }

    /** One rename, so that a kill leaves each event in exactly one file. Until the next write the log is absent. */
    private void archive(int keep) throws IOException {
        NavigableMap<Long, Path> archives = numberedArchives();
        long number = archives.isEmpty() ? 1 : archives.lastKey() + 1;
        archives.put(number, SharedFile.move(file.path, home.resolve("adapt." + number + ".json")));
        while (archives.size() > keep) {
            Files.deleteIfExists(archives.pollFirstEntry().getValue());
        }
    }

    /** Returns the archives, oldest first. */
    public List<Path> archives() throws IOException {
        return List.copyOf(numberedArchives().values());
    }

    private NavigableMap<Long, Path> numberedArchives() throws IOException {
        NavigableMap<Long, Path> archives = new TreeMap<>();
        if (Files.isDirectory(home)) {
            try (Stream<Path> files = Files.list(home)) {
                files.forEach(path -> {
                    Matcher name = ARCHIVE.matcher(path.getFileName().toString());
                    if (name.matches()) {
                        archives.put(Long.parseLong(name.group(1)), path);
                    }
                });
            }
        }
        return archives;
    }

    /**
     * Returns the events of one file. A blank file has none.
     *
     * @throws DamagedFileException if it is not an array of objects, or is too large or too deep to be a log
     */
    public static List<LogEvent> read(Path file) throws IOException {
        return events(file, Json.read(file));
    }

    /**
     * Does the same for a live log. The Rust crate rewrites that in place and takes no lock, so it counts as blank or cut
     * off only once it has stopped changing.
     */
    public static List<LogEvent> readSettled(Path file) throws IOException {
        long deadline = System.nanoTime() + PATIENCE_NANOS;
        while (true) {
            JsonNode array;
            try {
                array = Json.read(file);
            } catch (DamagedFileException e) {
                if (isSettled(file, deadline)) {
                    throw e;
                }
                continue;
            }
            if (!array.isMissingNode() || isSettled(file, deadline)) {
                return events(file, array);
            }
        }
    }

    /** Returns whether a file is at rest, and pauses if it is not. */
    private static boolean isSettled(Path file, long deadline) throws IOException {
        // A time far in the future is that of another machine's clock.
        if (Math.abs(System.currentTimeMillis()
                        - Files.getLastModifiedTime(file).toMillis())
                >= QUIET_MILLIS) {
            return true;
        }
        if (System.nanoTime() - deadline > 0) {
            throw new IOException("another program is still writing " + file);
        }
        LockSupport.parkNanos(POLL_NANOS);
        return false;
    }

    private static List<LogEvent> events(Path file, JsonNode array) throws DamagedFileException {
        if (!array.isArray() && !array.isMissingNode()) {
            throw new DamagedFileException(file, "it is not a JSON array of events");
        }
        List<LogEvent> events = new ArrayList<>();
        for (JsonNode event : array) {
            if (!event.isObject()) {
                throw new DamagedFileException(file, "element " + (events.size() + 1) + " is not an event");
            }
            events.add(new LogEvent(event));
        }
        return events;
    }
}
