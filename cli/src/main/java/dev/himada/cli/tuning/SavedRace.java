package dev.himada.cli.tuning;

import dev.himada.api.Storage;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.policy.Timing;
import dev.himada.store.Profile;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Names;
import dev.himada.tools.terminal.Table;
import dev.himada.tools.terminal.Text;
import java.io.PrintWriter;
import java.util.Comparator;
import java.util.List;
import java.util.Map;

/** Shows the race that a program saved for a family of its own or a formula. Only the program has their code, so none can be run here. */
final class SavedRace {
    private SavedRace() {}

    /** Takes the profile's entries for the family, of which a later one replaces an earlier one. */
    static void print(List<Profile.Entry> entries, String family, Storage storage, long[] sides, PrintWriter out) {
        Shape shape = Sizing.VECTOR.shape(sides);
        String bucket = Profile.label(Sizing.VECTOR, storage, shape);
        Profile.Entry entry = entries.reversed().stream()
                .filter(one -> one.bucket().equals(bucket) && Names.matches(one.family(), family))
                .findFirst()
                .orElseThrow(() -> CommandException.badInput("the profile has no race of " + family + " at " + shape.n()
                        + ": 'himada profile show' lists those that it has"));
        out.println(Text.safe(entry.family() + " at " + shape.n() + ", bucket " + bucket));
        out.println("The times are those that a program saved, for "
                + entry.race().shape().n() + ", at " + entry.measured() + ".");
        out.println(Text.safe("Runs " + entry.race().winner() + ": the fastest verified variant in that race."));
        out.println();
        Table table = new Table().text("variant").numbers("time", "spread").text("");
        entry.race().timings().entrySet().stream()
                .sorted(Map.Entry.comparingByValue(Comparator.comparingDouble(Timing::nanos)))
                .forEach(one -> table.row(List.of(
                        one.getKey(),
                        (one.getValue().estimated() ? "~" : "")
                                + Text.time(one.getValue().nanos()),
                        Text.figure(100 * one.getValue().spread()) + "%",
                        one.getKey().equals(entry.race().winner()) ? "selected" : "")));
        table.print(out);
    }
}
