package dev.himada.cli.log;

import dev.himada.store.AdaptLog;
import dev.himada.store.DamagedFileException;
import dev.himada.store.LogEvent;
import dev.himada.tools.terminal.UserFiles;
import java.io.IOException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads a log that may be growing and rotating, and gives each event once. */
public final class LogTail {
    private final Path file;
    private final @Nullable AdaptLog home;
    private final Consumer<String> warn;
    private final Set<Path> archivesRead = new HashSet<>();

    /** The events of the live file that have been given. They reappear at the start of the next archive. */
    private List<LogEvent> given = List.of();

    private boolean started;

    private LogTail(Path file, @Nullable AdaptLog home, Consumer<String> warn) {
        this.file = file;
        this.home = home;
        this.warn = warn;
    }

    static LogTail ofFile(Path file) {
        return new LogTail(file, null, text -> {});
    }

    /** Reads the archives too. A damaged one is skipped with a warning. */
    public static LogTail ofHome(Path home, Consumer<String> warn) {
        AdaptLog log = new AdaptLog(home);
        return new LogTail(log.file(), log, warn);
    }

    Path file() {
        return file;
    }

    /** Returns the events that no earlier call has. */
    public List<LogEvent> next() {
        return UserFiles.read(file, unused -> unread());
    }

    private List<LogEvent> unread() throws IOException {
        List<Path> archives;
        List<LogEvent> live;
        do {
            archives = archives();
            live = readLive();
        } while (!archives.equals(archives()));
        List<LogEvent> events = new ArrayList<>();
        for (Path archive : archives) {
            if (archivesRead.add(archive)) {
                events.addAll(unseen(readArchive(archive)));
                given = List.of();
            }
        }
        events.addAll(unseen(live));
        given = live;
        started = true;
        return events;
    }

    private List<LogEvent> unseen(List<LogEvent> events) {
        boolean continues = events.size() >= given.size()
                && IntStream.range(0, given.size()).allMatch(i -> events.get(i).isSameAs(given.get(i)));
        return continues ? events.subList(given.size(), events.size()) : events;
    }

    private List<Path> archives() throws IOException {
        return home == null ? List.of() : home.archives();
    }

    private List<LogEvent> readLive() throws IOException {
        try {
            return AdaptLog.readSettled(file);
        } catch (NoSuchFileException e) {
            if (home == null && !started) {
                throw e;
            }
            return List.of();
        } catch (IOException e) {
            // The next writer sets a damaged log aside, so a follower waits for that.
            if (!started) {
                throw e;
            }
            return given;
        }
    }

    private List<LogEvent> readArchive(Path archive) throws IOException {
        try {
            return AdaptLog.read(archive);
        } catch (DamagedFileException | NoSuchFileException e) {
            warn.accept("skipping " + e.getMessage());
            return List.of();
        }
    }
}
