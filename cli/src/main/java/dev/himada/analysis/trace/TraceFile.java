package dev.himada.analysis.trace;

import dev.himada.store.DamagedFileException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Objects;
import jdk.jfr.consumer.RecordingFile;

/** Reads Flight Recorder files. */
public final class TraceFile {
    private static final byte[] MAGIC = {'F', 'L', 'R', 0};
    private static final int HEADER_BYTES = 68;
    private static final int SIZE_AT = 8;
    private static final int START_NANOS_AT = 32;

    /** This byte of a chunk's header is 0 once the chunk is finished. */
    private static final int STATE_AT = 64;

    private TraceFile() {}

    /** Returns whether a file starts as a recording does. */
    public static boolean looksLikeOne(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length), MAGIC);
        }
    }

    /** Returns whether a whole recording was made with an engine running. */
    public static boolean knowsHimada(Path file) throws IOException {
        checkChunks(file);
        try (RecordingFile recording = new RecordingFile(file)) {
            return recording.readEventTypes().stream()
                    .anyMatch(type -> type.getName().startsWith(TraceBuilder.PREFIX));
        }
    }

    /**
     * Reads a trace.
     *
     * @throws DamagedFileException if the file is no recording, is cut off or damaged, or has nothing of Himada's
     */
    public static Trace read(Path file) throws IOException {
        checkChunks(file);
        TraceBuilder builder = new TraceBuilder(file, start(file));
        try (RecordingFile recording = new RecordingFile(file)) {
            while (recording.hasMoreEvents()) {
                builder.add(recording.readEvent());
            }
        } catch (DamagedFileException e) {
            throw e;
        } catch (IOException | RuntimeException | InternalError | StackOverflowError e) {
            throw new DamagedFileException(
                    file, "the recording is damaged: " + Objects.toString(e.getMessage(), e.toString()));
        }
        return builder.build();
    }

    private static long start(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return ByteBuffer.wrap(in.readNBytes(HEADER_BYTES)).getLong(START_NANOS_AT);
        }
    }

    /** The JDK's reader waits for an unfinished chunk, and says little of a short one. */
    private static void checkChunks(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw new DamagedFileException(file, "it is a folder, not a recording");
        }
        if (!looksLikeOne(file)) {
            throw new DamagedFileException(
                    file,
                    Files.size(file) == 0
                            ? "it is empty: a JVM writes its recording when it exits, unless it is killed"
                            : "it is not a Flight Recorder recording: make one with 'himada record'");
        }
        try (FileChannel channel = FileChannel.open(file)) {
            for (long at = 0; at < channel.size(); ) {
                ByteBuffer header = ByteBuffer.allocate(HEADER_BYTES);
                long size = channel.read(header, at) == HEADER_BYTES ? header.getLong(SIZE_AT) : 0;
                if (size < HEADER_BYTES || size > channel.size() - at || header.get(STATE_AT) != 0) {
                    throw new DamagedFileException(
                            file, "the recording is cut off: its chunk at byte " + at + " is unfinished");
                }
                at += size;
            }
        }
    }
}
