package dev.himada.cli.log;

import dev.himada.policy.Account;
import dev.himada.store.LogEvent;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * The totals of a sequence of log events.
 *
 * @param byReason the events and the real switches of each kind
 * @param timeOn how long each variant of each family was selected, in use or not, summed over buckets and processes
 * @param accounts the latest totals of each family in each engine
 * @param flaps for each bucket, how often a switch was undone within {@link #FLAP}
 */
record LogSummary(
        Map<String, Count> byReason,
        Map<List<String>, Duration> timeOn,
        Map<List<String>, Account> accounts,
        Map<List<String>, Integer> flaps) {
    static final Duration FLAP = Duration.ofMinutes(1);

    record Count(int events, int switches) {}

    /**
     * Summarises {@code chosen}, a subsequence of {@code all}. A variant runs until its process next logs that bucket.
     * The log does not say when a process ended, so the last choice runs until that process's last event.
     */
    static LogSummary of(List<LogEvent> chosen, List<LogEvent> all) {
        LogSummary summary =
                new LogSummary(new TreeMap<>(), new LinkedHashMap<>(), new HashMap<>(), new LinkedHashMap<>());
        Set<LogEvent> counted = Collections.newSetFromMap(new IdentityHashMap<>());
        counted.addAll(chosen);
        Map<List<String>, LogEvent> following = new HashMap<>();
        Map<String, LogEvent> lastOfProcess = new HashMap<>();
        for (LogEvent event : all.reversed()) {
            LogEvent end = lastOfProcess.computeIfAbsent(event.text("pid"), pid -> event);
            if (event.account().isPresent()) {
                if (counted.contains(event)) {
                    summary.accounts.putIfAbsent(
                            event.accountKey(), event.account().orElseThrow());
                }
                continue;
            }
            LogEvent next =
                    following.put(List.of(event.text("pid"), event.text("family"), event.text("bucket")), event);
            if (counted.contains(event)) {
                summary.add(event, next, next == null ? end : next);
            }
        }
        return summary;
    }

    private void add(LogEvent event, @Nullable LogEvent next, LogEvent end) {
        String before = event.text("kernel_before");
        String after = event.text("kernel_after");
        boolean switched = !before.equals(after);
        byReason.merge(
                event.kind(),
                new Count(1, switched ? 1 : 0),
                (a, b) -> new Count(a.events + b.events, a.switches + b.switches));
        Optional<Duration> ran = event.time()
                .flatMap(from -> end.time().map(to -> Duration.between(from, to)))
                .filter(time -> !time.isNegative());
        timeOn.merge(List.of(event.text("family"), after), ran.orElse(Duration.ZERO), Duration::plus);
        if (switched
                && next != null
                && next.text("kernel_after").equals(before)
                && !event.kind().equals("startup")
                && ran.filter(time -> time.compareTo(FLAP) <= 0).isPresent()) {
            flaps.merge(List.of(event.text("family"), event.text("bucket")), 1, Integer::sum);
        }
    }
}
