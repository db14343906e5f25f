package dev.himada.bench.grid;

import dev.himada.api.Storage;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.OptionalDouble;

/** One row of the grid: a workload, and where its operands live. */
public record Cell(Workload work, Storage storage, Values values) {
    /** Operands start on a page, because where they lie within one can decide their speed. */
    private static final int PAGE = 4096;

    public Cell(Workload work, Storage storage) {
        this(work, storage, Values.USUAL);
    }

    /** Returns the text that carries this cell to a forked JVM. */
    public String encode() {
        return String.join("/", work.operation(), work.type().name(), Text.shape(work.shape()), storage.name());
    }

    public static Cell decode(String text) {
        String[] parts = text.split("/", -1);
        List<Integer> shape =
                Arrays.stream(parts[2].split("x", -1)).map(Integer::valueOf).toList();
        return new Cell(new Workload(parts[0], ElementType.valueOf(parts[1]), shape), Storage.valueOf(parts[3]));
    }

    static MemorySegment offHeap(MemorySegment source) {
        return Arena.ofAuto().allocate(source.byteSize(), PAGE).copyFrom(source);
    }

    public static String label(Storage storage) {
        return storage.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** Returns the flops in one call of a matrix product, or nothing for the families that memory limits. */
    OptionalDouble flops() {
        return work.operation().startsWith("matmul")
                ? OptionalDouble.of(
                        work.shape().stream().mapToDouble(Integer::doubleValue).reduce(2, (a, b) -> a * b))
                : OptionalDouble.empty();
    }
}
