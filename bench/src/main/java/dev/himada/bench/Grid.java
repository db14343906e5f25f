package dev.himada.bench;

import dev.himada.api.Storage;
import dev.himada.cli.baseline.Workload;
import dev.himada.cli.shell.CommandException;
import dev.himada.cli.tensor.ElementType;
import dev.himada.cli.tensor.Tensor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Turns the user's choice of families, sizes and storage into cells. */
final class Grid {
    /** Each operation's default sizes. A quick run takes the first. */
    private static final Map<String, List<Integer>> SIZES = new TreeMap<>(Map.of(
            "dot", List.of(768, 16, 65_536),
            "sum", List.of(768, 65_536),
            "min", List.of(768),
            "max", List.of(768),
            "argmax", List.of(768, 65_536),
            "clamp", List.of(768, 65_536),
            "softmax", List.of(1024, 65_536),
            "matmul", List.of(192, 48, 1024)));

    /** With nothing to mix, these run off the heap when mixed storage is asked for. */
    private static final Set<String> ONE_OPERAND = Set.of("sum", "min", "max", "argmax");

    private Grid() {}

    /** Empty lists of families and sizes stand for the defaults. */
    static List<Cell> cells(List<String> families, List<String> sizes, List<String> storages, boolean quick) {
        List<Cell> cells = new ArrayList<>();
        for (String family : families.isEmpty() ? SIZES.keySet() : families) {
            for (Workload work : workloads(family, sizes, quick)) {
                for (String label : storages) {
                    Storage storage = storage(label);
                    boolean unmixable = storage == Storage.MIXED && ONE_OPERAND.contains(work.operation());
                    cells.add(new Cell(work, unmixable ? Storage.OFF_HEAP : storage));
                }
            }
        }
        return cells.stream().distinct().toList();
    }

    private static List<Workload> workloads(String family, List<String> sizes, boolean quick) {
        String operation = family.replaceFirst("\\.f(32|64)$", "");
        ElementType type = family.endsWith(".f64") ? ElementType.F64 : ElementType.F32;
        List<Integer> defaults = SIZES.get(operation);
        if (defaults == null) {
            throw CommandException.badInput(
                    "unknown family '" + family + "': choose from " + String.join(", ", SIZES.keySet()));
        }
        if (sizes.isEmpty()) {
            return defaults.stream()
                    .limit(quick ? 1 : defaults.size())
                    .sorted()
                    .map(size -> Workload.of(operation, type, size))
                    .toList();
        }
        return sizes.stream().map(size -> workload(operation, type, size)).toList();
    }

    private static Workload workload(String operation, ElementType type, String size) {
        boolean product = operation.equals("matmul");
        String side = "[1-9]\\d{0,8}";
        if (!size.matches(product ? side + "((x" + side + "){2})?" : side)) {
            throw CommandException.badInput("--size is '" + size + "', but " + operation
                    + " takes a number from 1 to 999999999" + (product ? ", or MxKxN" : ""));
        }
        List<Integer> sides =
                Arrays.stream(size.split("x", -1)).map(Integer::valueOf).toList();
        Workload work = sides.size() == 1
                ? Workload.of(operation, type, sides.getFirst())
                : new Workload(operation, type, sides);
        List<Integer> longest =
                work.shape().stream().sorted(Comparator.reverseOrder()).limit(2).toList();
        if (!Tensor.fits(longest)) {
            throw CommandException.badInput(work + " is too large for Java arrays");
        }
        return work;
    }

    private static Storage storage(String label) {
        return Stream.of(Storage.HEAP, Storage.OFF_HEAP, Storage.MIXED)
                .filter(storage -> Cell.label(storage).equals(label))
                .findFirst()
                .orElseThrow(() ->
                        CommandException.badInput("--storage is '" + label + "', but must be heap, off-heap or mixed"));
    }
}
