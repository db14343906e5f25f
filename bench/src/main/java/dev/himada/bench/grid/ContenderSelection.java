package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.terminal.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Turns the user's choice of contenders into entries. */
public final class ContenderSelection {
    private ContenderSelection() {}

    /**
     * Returns the entries that {@code only} names. If it is empty, that is every contender but deterministic mode,
     * which runs only when asked for.
     */
    public static List<GridEntry> entries(
            List<Cell> cells, List<String> only, boolean deterministic, AdaptiveEngine engine) {
        List<GridEntry> all = new ArrayList<>();
        for (Cell cell : cells) {
            for (ContenderKind kind : ContenderKind.values()) {
                kind.names(cell, engine).forEach(name -> all.add(new GridEntry(cell, kind, name)));
            }
        }
        for (String word : only) {
            if (all.stream().noneMatch(entry -> answersTo(entry, word))) {
                throw CommandException.badInput("--only names '" + word + "', but the contenders here are variants, "
                        + all.stream().map(GridEntry::name).distinct().collect(Collectors.joining(", ")));
            }
        }
        return all.stream()
                .filter(entry -> only.stream().anyMatch(word -> answersTo(entry, word))
                        || (entry.kind() == ContenderKind.DETERMINISTIC ? deterministic : only.isEmpty()))
                .toList();
    }

    /**
     * Returns whether a word of {@code --only} selects an entry. The name of a back end selects all its variants, even
     * if one variant has that same name, as {@code scalar} does.
     */
    private static boolean answersTo(GridEntry entry, String word) {
        return entry.name().equals(word)
                || (entry.kind() == ContenderKind.VARIANT
                        && (word.equals("variants") || entry.name().startsWith(word + "-")));
    }
}
