package dev.himada.cli.log;

import dev.himada.store.LogEvent;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Names;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** The options that choose events. */
final class EventFilter {
    private static final Pattern AGE = Pattern.compile("(\\d{1,9}) ?([smhdw])");
    private static final long[] SECONDS = {1, 60, 3600, 86_400, 604_800};

    @Option(
            names = "--family",
            paramLabel = "FAMILY",
            split = ",",
            description = "Only these families, such as dot or dot.f32.")
    private List<String> families = new ArrayList<>();

    @Option(
            names = "--reason",
            paramLabel = "KIND",
            split = ",",
            description = "Only reasons that start so: startup, online, thermal, cooled, quarantine.")
    private List<String> reasons = new ArrayList<>();

    @Option(
            names = "--since",
            paramLabel = "WHEN",
            description = "Only from then on: 2h, 2026-12-24 or 2026-12-24T18:30. UTC unless it has an offset.")
    private @Nullable String since;

    /** Returns the filter. An event with no readable time never matches {@code --since}. */
    Predicate<LogEvent> at(Instant now) {
        Instant from = since == null ? null : parse(since.strip(), now);
        return event -> (families.isEmpty()
                        || families.stream().anyMatch(name -> Names.matches(event.text("family"), name)))
                && (reasons.isEmpty()
                        || reasons.stream()
                                .anyMatch(kind -> event.text("reason").regionMatches(true, 0, kind, 0, kind.length())))
                && (from == null
                        || event.time().filter(time -> !time.isBefore(from)).isPresent());
    }

    private static Instant parse(String text, Instant now) {
        Matcher age = AGE.matcher(text);
        if (age.matches()) {
            return now.minusSeconds(Long.parseLong(age.group(1)) * SECONDS["smhdw".indexOf(age.group(2))]);
        }
        String iso = text.replace(' ', 'T');
        try {
            if (!iso.contains("T")) {
                return LocalDate.parse(iso).atStartOfDay().toInstant(ZoneOffset.UTC);
            }
            return iso.matches(".*T.*[Z+-].*")
                    ? OffsetDateTime.parse(iso).toInstant()
                    : LocalDateTime.parse(iso).toInstant(ZoneOffset.UTC);
        } catch (DateTimeException e) {
            throw CommandException.badInput(
                    "--since is '" + text + "' but must be like 30m, 2h, 7d, 2026-12-24 or 2026-12-24T18:30");
        }
    }
}
