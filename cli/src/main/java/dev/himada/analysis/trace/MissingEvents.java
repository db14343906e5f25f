package dev.himada.analysis.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Detects events that a recording has lost. Each thread numbers its calls, so a lost call leaves a gap. */
final class MissingEvents {
    /** The start of a recording is given only in milliseconds. */
    private static final long START_SLACK_NANOS = 50_000_000;

    private static final class Numbers {
        long seen;
        long highest;
    }

    private final Map<Track, Numbers> threads = new HashMap<>();
    private final long fileStart;
    private long latestStart;
    private long droppedBytes;

    MissingEvents(long fileStart) {
        this.fileStart = fileStart;
    }

    /** Notes a recording that was running. If all began before the file does, its first chunks are gone. */
    void recordingBegan(long time) {
        latestStart = Math.max(latestStart, time);
    }

    void saw(Track thread, long sequence) {
        Numbers numbers = threads.computeIfAbsent(thread, absent -> new Numbers());
        numbers.seen++;
        numbers.highest = Math.max(numbers.highest, sequence);
    }

    void dropped(long bytes) {
        droppedBytes += bytes;
    }

    List<String> caveats(int sample) {
        List<String> caveats = new ArrayList<>();
        if (sample > 1) {
            caveats.add("This trace is sampled: it has one short call in " + sample
                    + ", so counts and totals are estimates. 'himada record' keeps every call.");
        }
        long missing = threads.values().stream()
                .mapToLong(numbers -> Math.max(0, numbers.highest + 1 - numbers.seen))
                .sum();
        if (missing > 0) {
            caveats.add("This trace is truncated: at least " + missing
                    + " calls are missing, through a limit on its size or age, a threshold, or a late start.");
        } else if (latestStart > 0 && fileStart - latestStart > START_SLACK_NANOS) {
            caveats.add("This trace is truncated: its first " + (fileStart - latestStart) / 1_000_000
                    + " ms are missing, through a limit on its size or age.");
        }
        if (droppedBytes > 0) {
            caveats.add("This trace is truncated: the recorder fell behind, and dropped " + droppedBytes + " bytes.");
        }
        return caveats;
    }
}
