package dev.himada.bench.study;

import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.CellSelection;
import dev.himada.bench.peers.BlasPeer;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the user's choice of families, sizes and threads into the trials of a study. */
public record TrialSelection(Study study, boolean quick, Map<BlasPeer, String> libraries) {
    public static final int BEYOND_CACHE = 1 << 24;

    private static final String LONG = Integer.toString(BEYOND_CACHE);

    /**
     * Returns the trials to run. Empty lists mean the whole grid; a quick run keeps only f32 and drops the largest
     * product. If families are named, the sizes replace their defaults. Otherwise the sizes filter the grid.
     */
    public List<StudyTrial> select(List<String> families, List<String> sizes, List<Integer> threadCounts) {
        List<String> known = operations().stream()
                .flatMap(operation -> Stream.of(operation, operation + ".f32", operation + ".f64"))
                .toList();
        for (String family : families) {
            if (!known.contains(family)) {
                throw CommandException.badInput("--" + study.label() + " has no family '" + family + "': choose from "
                        + String.join(", ", operations()));
            }
        }
        List<Workload> works = (families.isEmpty() ? operations() : families)
                .stream()
                        .flatMap(family -> workloads(family, sizes, !families.isEmpty()))
                        .distinct()
                        .toList();
        List<StudyTrial> trials = new ArrayList<>();
        for (int threads : threadCounts) {
            for (Workload work : works) {
                for (String collector : study == Study.SAFEPOINTS ? List.of("G1", "Serial") : List.of("")) {
                    StudyTrial trial = new StudyTrial(study, work, threads, quick, collector, libraries);
                    if (threads == 1 || trial.volume() >= (trial.runs("matmul") ? 1_000_000 : 65_536)) {
                        trials.add(trial);
                    }
                }
            }
        }
        if (trials.isEmpty()) {
            throw CommandException.badInput("no cell matches: a --size outside the grid needs a --family, and several"
                    + " threads need 65536 elements or a 100x100x100 matmul");
        }
        return trials;
    }

    private Stream<Workload> workloads(String family, List<String> sizes, boolean named) {
        String operation = family.split("\\.", -1)[0];
        boolean abridged = quick && !named && sizes.isEmpty() && (study == Study.PEERS || study == Study.REGRET);
        List<String> chosen = named && !sizes.isEmpty()
                ? sizes
                : sizes(operation).stream()
                        .filter(size -> sizes.isEmpty() || sizes.contains(size))
                        .filter(size -> !(abridged && size.equals("2048")))
                        .toList();
        if (chosen.isEmpty()) {
            return Stream.of();
        }
        boolean oneType = abridged || family.contains(".") || study == Study.SAFEPOINTS || operation.equals("softmax");
        List<String> typed = oneType ? List.of(family) : List.of(family + ".f32", family + ".f64");
        return CellSelection.cells(typed, chosen, List.of("heap"), false).stream()
                .map(Cell::work);
    }

    private List<String> operations() {
        return switch (study) {
            case PEERS, REGRET -> List.of("dot", "gemv", "matmul", "softmax", "sum", "argmax", "clamp", "add");
            case SAFEPOINTS -> List.of("matmul", "exp");
            case DISPATCH -> List.of("dot");
        };
    }

    private List<String> sizes(String operation) {
        return switch (operation) {
            case "dot" ->
                study == Study.DISPATCH
                        ? List.of("16", "100", "768")
                        : List.of("16", "100", "768", "4096", "65536", LONG);
            case "gemv" -> List.of("32x24", "64", "256", "768", "4096");
            case "matmul" ->
                study == Study.SAFEPOINTS
                        ? List.of("2048")
                        : List.of(
                                "8 32 48 100 192 511 1024 2048 1x4096x4096 4096x64x64 64x4096x64 597x64x50".split(" "));
            case "softmax" -> List.of("1024", "4096", "65536");
            default -> List.of(LONG);
        };
    }
}
