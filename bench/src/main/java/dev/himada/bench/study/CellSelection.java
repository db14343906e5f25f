package dev.himada.bench.study;

import dev.himada.api.Storage;
import dev.himada.internal.Family;
import dev.himada.internal.Sizing;
import dev.himada.ops.Families;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.NarrowOperands;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Turns the user's choice of families, sizes and storage into cells. */
public final class CellSelection {
    private static final Map<Sizing, List<String>> SIZES_BY_SHAPE = Map.of(
            Sizing.ROWS, List.of("64x768", "4096"),
            Sizing.MATRIX, List.of("256x384", "2048"),
            Sizing.SEARCH, List.of("192", "48", "1024"),
            Sizing.PRODUCT, List.of("192", "48", "1024"));

    /** What runs when no family is named. */
    private static final List<String> CORE =
            List.of("argmax", "clamp", "dot", "matmul", "max", "min", "softmax", "sum");

    /**
     * These have one operand and so cannot mix storage kinds. They run off the heap when mixed storage is asked for.
     */
    private static final Set<String> ONE_OPERAND = Set.of(
            "sum",
            "min",
            "max",
            "norm",
            "argmax",
            "argmin",
            "argmax-rows",
            "argmin-rows",
            "memchr",
            "mean",
            "variance");

    /** The longest array that every JVM can allocate. */
    private static final int LONGEST_ARRAY = Integer.MAX_VALUE - 8;

    private CellSelection() {}

    /** Empty lists of families and sizes stand for the defaults. */
    public static List<Cell> cells(List<String> families, List<String> sizes, List<String> storages, boolean quick) {
        List<Cell> cells = new ArrayList<>();
        for (String family : families.isEmpty() ? CORE : families) {
            for (Workload work : workloads(family, sizes, quick)) {
                for (String label : storages) {
                    Storage storage = storage(label);
                    boolean unmixable = storage == Storage.MIXED && ONE_OPERAND.contains(work.operation());
                    // Encoded rows lie off the heap.
                    boolean encoded =
                            work.scores() && NarrowOperands.format(work).isPresent();
                    cells.add(new Cell(
                            work,
                            unmixable
                                    ? Storage.OFF_HEAP
                                    : encoded && storage == Storage.HEAP ? Storage.MIXED : storage));
                }
            }
        }
        return cells.stream().distinct().toList();
    }

    private static List<Workload> workloads(String name, List<String> sizes, boolean quick) {
        Family<?> family = Families.named(name);
        List<String> chosen = sizes.isEmpty() ? defaults(family) : sizes;
        return chosen.stream()
                .limit(quick && sizes.isEmpty() ? 1 : chosen.size())
                .map(size -> workload(family, size))
                .toList();
    }

    private static String operation(Family<?> family) {
        return family.name().substring(0, family.name().lastIndexOf('.'));
    }

    /** Returns a family's default sizes. A quick run takes only the first. */
    private static List<String> defaults(Family<?> family) {
        return switch (operation(family)) {
            case "dot" -> List.of("768", "16", "65536");
            case "sum", "argmax", "clamp" -> List.of("768", "65536");
            case "min", "max" -> List.of("768");
            case "softmax" -> List.of("1024", "65536");
            case String other when other.matches("(score|prefilter).*|hamming") -> List.of("1x384x256", "1x384x200000");
            default -> SIZES_BY_SHAPE.getOrDefault(family.sizing(), List.of("4096", "256"));
        };
    }

    private static Workload workload(Family<?> family, String size) {
        String operation = operation(family);
        String form = switch (family.sizing().dimensions()) {
            case 1 -> "N";
            case 2 -> "ROWSxCOLS";
            default -> operation.matches("(score|prefilter).*|hamming") ? "QUERIESxCOLSxROWS" : "MxKxN";
        };
        int more = form.split("x", -1).length - 1;
        String side = "[1-9]\\d{0,8}";
        if (!size.matches(side + "((x" + side + "){" + more + "})?")) {
            throw CommandException.badInput("--size is '" + size + "', but " + operation
                    + " takes a number from 1 to 999999999" + (more > 0 ? ", or " + form : ""));
        }
        ElementType type = ElementType.valueOf(
                family.name().substring(operation.length() + 1).toUpperCase(Locale.ROOT));
        List<Integer> sides =
                Arrays.stream(size.split("x", -1)).map(Integer::valueOf).toList();
        Workload work = sides.size() == 1
                ? Workload.of(operation, type, sides.getFirst())
                : new Workload(operation, type, sides);
        // The largest operand spans the two longest sides.
        long elements = work.shape().stream()
                .sorted(Comparator.reverseOrder())
                .limit(2)
                .mapToLong(Integer::longValue)
                .reduce(1, Math::multiplyExact);
        if (elements > LONGEST_ARRAY) {
            throw CommandException.badInput(work + " is too large for Java arrays");
        }
        return work;
    }

    private static Storage storage(String label) {
        return Stream.of(Storage.HEAP, Storage.OFF_HEAP, Storage.MIXED)
                .filter(storage -> Text.label(storage).equals(label))
                .findFirst()
                .orElseThrow(() ->
                        CommandException.badInput("--storage is '" + label + "', but must be heap, off-heap or mixed"));
    }
}
