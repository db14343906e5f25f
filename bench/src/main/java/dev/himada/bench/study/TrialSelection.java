package dev.himada.bench.study;

import dev.himada.api.Storage;
import dev.himada.bench.peers.NativePeer;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Turns the user's choice of families, sizes and threads into the trials of a study. */
public record TrialSelection(Study study, boolean quick, Map<NativePeer, String> libraries) {

    private static final List<String> CORE =
            List.of("dot", "gemv", "matmul", "softmax", "sum", "argmax", "clamp", "add");
    private static final List<String> SEARCHES = List.of("score-dot", "score-cosine", "score-squared-distance");

    /** A length that is beyond every cache. */
    private static final String LONG = Integer.toString(1 << 24);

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
                throw CommandException.badInput("--" + Text.label(study) + " has no family '" + family
                        + "': choose from " + String.join(", ", operations()));
            }
        }
        List<Workload> works = (families.isEmpty() ? operations() : families)
                .stream()
                        .flatMap(family -> workloads(family, sizes, !families.isEmpty()))
                        .distinct()
                        .toList();
        // Where values are compared, the operands lie off the heap, so that all are aligned alike.
        Storage storage = study == Study.DATA ? Storage.OFF_HEAP : Storage.HEAP;
        List<StudyTrial> trials = new ArrayList<>();
        for (int threads : threadCounts) {
            for (Workload work : works) {
                for (String collector : study == Study.SAFEPOINTS ? List.of("G1", "Serial") : List.of("")) {
                    if (threads == 1
                            || study == Study.REGRET
                            || work.volume() >= (work.operation().equals("matmul") ? 1_000_000 : 65_536)) {
                        trials.add(
                                new StudyTrial(study, new Cell(work, storage), threads, quick, collector, libraries));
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
        boolean oneType = abridged
                || family.contains(".")
                || study == Study.SAFEPOINTS
                || Families.all().stream().noneMatch(one -> one.name().equals(family + ".f64"))
                || (study == Study.DATA ? quick : operation.equals("softmax") || SEARCHES.contains(operation));
        List<String> typed = oneType ? List.of(family) : List.of(family + ".f32", family + ".f64");
        List<Workload> works = CellSelection.cells(typed, chosen, List.of("heap"), false).stream()
                .map(Cell::work)
                .toList();
        for (Workload work : works) {
            if (study == Study.PEERS
                    && SEARCHES.contains(operation)
                    && (work.type() != ElementType.F32
                            || (work.m() > 1 && (work.n() < 10 || !libraries.containsKey(NativePeer.FAISS))))) {
                throw CommandException.badInput(work
                        + " has no peer: a search is compared in f32, and several queries need Faiss and ten rows");
            }
        }
        return works.stream();
    }

    private List<String> operations() {
        return switch (study) {
            case PEERS -> Stream.concat(CORE.stream(), SEARCHES.stream()).toList();
            case REGRET ->
                Stream.of(CORE, SEARCHES, List.of("exp", "gelu", "layer-norm", "matmul-packed", "variance", "gram"))
                        .flatMap(List::stream)
                        .toList();
            case DATA ->
                Families.all().stream()
                        .map(family -> family.name().replaceFirst("\\.f(32|64)$", ""))
                        .distinct()
                        // Bits take no special values, and a formula is timed by --workloads.
                        .filter(name -> !name.equals("hamming") && !name.equals("formula"))
                        .toList();
            case SAFEPOINTS -> List.of("matmul", "exp");
            default -> List.of("dot");
        };
    }

    private List<String> sizes(String operation) {
        if (study == Study.DATA) {
            return List.of(dataSize(operation));
        }
        return switch (operation) {
            case String search
            when SEARCHES.contains(search) ->
                Stream.of("1x384x4", "1x384x12", "1x384x32", "16x784x60000", "256x784x60000")
                        .filter(size -> size.startsWith("1x") || libraries.containsKey(NativePeer.FAISS))
                        .toList();
            case "dot" ->
                study == Study.DISPATCH
                        ? List.of("16", "100", "768")
                        : List.of("16", "100", "384", "768", "1536", "4096", "65536", LONG);
            case "gemv" -> List.of("32x24", "64", "256", "768", "4096");
            case "matmul" ->
                study == Study.SAFEPOINTS
                        ? List.of("2048")
                        : List.of("8 24 32 48 77 100 192 511 1024 2048 1x4096x4096 4096x64x64 64x4096x64 597x64x50"
                                .split(" "));
            case "softmax" -> List.of("1024", "4096", "65536");
            default -> List.of(LONG);
        };
    }

    /** Returns a size at which arithmetic, rather than memory, sets the speed. */
    private static String dataSize(String operation) {
        if (operation.matches("(score|prefilter).*")) {
            return "1x128x100000";
        }

        return List.of("16384", "16x1024", "128x1024x64")
                .get(Families.named(operation).sizing().dimensions() - 1);
    }
}
