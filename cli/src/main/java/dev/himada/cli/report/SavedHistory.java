package dev.himada.cli.report;

import com.fasterxml.jackson.databind.JsonNode;
import dev.himada.analysis.trace.History;
import dev.himada.analysis.trace.Trace;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.cli.status.SavedProfile;
import dev.himada.engine.EngineRuntime;
import dev.himada.internal.Family;
import dev.himada.ops.Families;
import dev.himada.store.AdaptLog;
import dev.himada.store.LogEvent;
import dev.himada.store.Machine;
import dev.himada.store.Profile;
import dev.himada.tools.terminal.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;

/** Reads a home's profile and log as the history that a trace would have. */
final class SavedHistory {
    private SavedHistory() {}

    static History read(EngineOptions options, boolean withLog) {
        History history =
                new History(new ArrayList<>(), new ArrayList<>(), new ArrayList<>(), List.of(), new HashMap<>());
        try (EngineRuntime core = options.observe()) {
            for (Profile.Entry entry : SavedProfile.of(core).entries()) {
                Family<?> family = Families.find(entry.family());
                if (family != null) {
                    history.races().add(race(family, entry));
                }
            }
            Path log = new AdaptLog(core.settings().home).file();
            if (withLog && Files.exists(log)) {
                UserFiles.read(log, AdaptLog::readSettled)
                        .forEach(event -> event.time().ifPresent(time -> add(history, event, nanos(time))));
            }
        }
        history.switches().sort(Comparator.comparingLong(History.Switch::time));
        history.readings().sort(Comparator.comparingLong(History.Reading::time));
        return history;
    }

    static Trace asTrace(History history) {
        return Trace.of(
                history.switches().isEmpty() ? 0 : history.switches().getFirst().time(), Machine.cpu(), history);
    }

    private static History.Race race(Family<?> family, Profile.Entry entry) {
        Map<String, Double> times = new TreeMap<>();
        entry.race().timings().forEach((name, timing) -> times.put(name, timing.nanos()));
        return new History.Race(
                nanos(entry.measured()),
                nanos(entry.measured()),
                family.name(),
                entry.bucket(),
                family.sizing().describe(entry.race().shape()),
                (long) family.flops(entry.race().shape()),
                (long) family.bytes(entry.race().shape()),
                times,
                false);
    }

    private static void add(History history, LogEvent event, long time) {
        if (event.account().isPresent()) {
            history.accounts().put(event.accountKey(), event.account().orElseThrow());
            return;
        }
        history.switches()
                .add(new History.Switch(
                        time,
                        event.text("family"),
                        event.text("bucket"),
                        event.text("kernel_before"),
                        event.text("kernel_after"),
                        event.text("reason")));
        JsonNode pressure = event.json().path("evidence").path("pressure");
        if (pressure.isInt()) {
            history.readings().add(new History.Reading(time, "pressure", Double.NaN, pressure.intValue()));
        }
    }

    private static long nanos(Instant time) {
        return TimeUnit.NANOSECONDS.convert(Duration.between(Instant.EPOCH, time));
    }
}
