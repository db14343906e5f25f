package dev.himada.analysis.trace;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Works out what a recording lacks. Each thread numbers its calls, so a loss of any cause leaves a gap. */
final class Losses {
    private static final class Numbers {
        long seen;
        long highest;
    }

    private final Map<Lane, Numbers> threads = new HashMap<>();
    private long droppedBytes;

    void saw(Lane thread, long sequence) {
        Numbers numbers = threads.computeIfAbsent(thread, _ -> new Numbers());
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
        }
        if (droppedBytes > 0) {
            caveats.add("This trace is truncated: the recorder fell behind, and dropped " + droppedBytes + " bytes.");
        }
        return caveats;
    }
}
