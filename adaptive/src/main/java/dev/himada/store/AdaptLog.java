package dev.himada.store;

import com.fasterxml.jackson.databind.JsonNode;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The file {@code adapt.json} and its archives {@code adapt.1.json}, {@code adapt.2.json} and on, oldest first. */
public final class AdaptLog {
    /** The events at which the file becomes an archive. */
    static final int CAPACITY = 2000;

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
     * Adds events. Once this returns they outlive a kill of any process.
     *
     * @param archives how many archives to keep
     * @param notes is told when a damaged file is set aside
     */
    public void append(List<LogEvent> events, int archives, Consumer<String> notes) throws IOException {
        file.change(() -> {
            List<LogEvent> current = readOrSetAside(notes);
            Deque<LogEvent> rest = new ArrayDeque<>(events);
            while (!rest.isEmpty()) {
                if (current.size() >= CAPACITY) {
                    archive(archives);
                    current.clear();
                }
                while (current.size() < CAPACITY && !rest.isEmpty()) {
                    current.add(rest.remove());
                }
                file.replace(current.stream()
                        .map(LogEvent::toString)
                        .collect(Collectors.joining(",\n", "[\n", "\n]\n"))
                        .getBytes(StandardCharsets.UTF_8));
            }
        });
    }

    private List<LogEvent> readOrSetAside(Consumer<String> notes) throws IOException {
        try {
            return read(file.path);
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
        archives.put(number, Files.move(file.path, home.resolve("adapt." + number + ".json")));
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
        JsonNode array = Json.read(file);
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
