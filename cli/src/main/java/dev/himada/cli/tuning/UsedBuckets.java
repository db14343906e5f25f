package dev.himada.cli.tuning;

import dev.himada.analysis.trace.Trace;
import dev.himada.analysis.trace.TraceFile;
import dev.himada.analysis.trace.TracedCall;
import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.ops.Families;
import dev.himada.store.Telemetry;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Names;
import dev.himada.tools.terminal.UserFiles;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The buckets that a real workload used, each at its commonest shape. */
record UsedBuckets(List<Use> uses, List<String> notes) {
    /** The calls of one bucket. */
    record Use(Family<?> family, Storage storage, Shape shape, long calls) {
        List<Object> bucket() {
            return List.of(family, storage, family.sizing().bucket(shape));
        }
    }

    /** Reads a trace or a telemetry file. */
    static UsedBuckets read(Path file) {
        if (Files.isDirectory(file) || !UserFiles.read(file, TraceFile::looksLikeOne)) {
            return of(file, UserFiles.read(file, Telemetry::read), List.of());
        }
        Trace trace = UserFiles.read(file, TraceFile::read);
        List<Telemetry.Use> uses = new ArrayList<>();
        trace.calls().stream()
                .filter(TracedCall::onHost)
                .collect(Collectors.groupingBy(
                        call -> call.kernel().work(), LinkedHashMap::new, Collectors.summingLong(TracedCall::weight)))
                .forEach((work, calls) -> uses.add(new Telemetry.Use(
                        work.family(), Names.storage(work.storage().replace('_', '-')), work.shape(), calls)));
        return of(file, uses, trace.caveats());
    }

    private static UsedBuckets of(Path file, List<Telemetry.Use> found, List<String> caveats) {

        Set<String> notes = new LinkedHashSet<>(caveats);
        Map<List<Object>, Use> buckets = new LinkedHashMap<>();
        for (Telemetry.Use one : found.stream()
                .sorted(Comparator.comparingLong(Telemetry.Use::calls).reversed())
                .toList()) {
            Family<?> family = Families.find(one.family());
            if (family == null) {
                notes.add("Left out " + one.family() + ": a program's own family is tuned by that program.");
            } else if (one.calls() > 0) {
                Use use = new Use(family, one.storage(), family.sizing().shape(Names.sides(one.shape())), one.calls());
                if (use.shape.work() > 0) {
                    buckets.merge(
                            use.bucket(),
                            use,
                            (first, next) -> new Use(family, first.storage, first.shape, first.calls + next.calls));
                }
            }
        }
        if (buckets.isEmpty()) {
            throw CommandException.badFile(file, "it has no calls of a built-in family, so there is nothing to tune");
        }
        return new UsedBuckets(List.copyOf(buckets.values()), List.copyOf(notes));
    }
}
