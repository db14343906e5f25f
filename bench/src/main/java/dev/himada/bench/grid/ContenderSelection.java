package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.terminal.CommandException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** Turns the user's choice of contenders into entries. */
public final class ContenderSelection {
    private ContenderSelection() {}

    /** An empty choice stands for every contender, less deterministic mode unless that is asked for. */
    public static List<GridEntry> entries(List<Cell> cells, List<String> only, boolean deterministic, AdaptiveEngine engine) {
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

    /** A variant's whole name may also be its back end's, as {@code scalar} is. It then stands for them all. */
    private static boolean answersTo(GridEntry entry, String word) {
        return entry.name().equals(word)
                || (entry.kind() == ContenderKind.VARIANT
                        && (word.equals("variants") || entry.name().startsWith(word + "-")));
    }
}
