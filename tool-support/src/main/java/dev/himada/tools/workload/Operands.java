package dev.himada.tools.workload;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Optional;
import java.util.function.DoubleSupplier;

/**
 * The operands of a workload, and the two ways to work on them: through the engine's public API, and in a plain
 * loop. Both return the family's result if that is one number, and otherwise write the {@link #output}.
 */
public interface Operands {
    /** Operands off the heap start on a page, because where they lie within one can decide their speed. */
    int PAGE = 4096;

    /** Returns seeded operands that the engine gets in this kind of storage. The plain loop always works on arrays. */
    static Operands of(Workload work, Storage storage) {
        return switch (work.type()) {
            case F32 ->
                NarrowOperands.format(work)
                        .<Operands>map(format -> new NarrowOperands(work, storage, format))
                        .orElseGet(() -> OperandsF32.seeded(work, storage));
            case F64 -> OperandsF64.seeded(work, storage);
            default -> new ByteOperands(work, storage);
        };
    }

    static MemorySegment offHeap(MemorySegment source) {
        return Arena.ofAuto().allocate(source.byteSize(), PAGE).copyFrom(source);
    }

    /** Gives the main operand another kind of values, for the calls that are made from now on. */
    void fill(Values values, AdaptiveEngine engine);

    DoubleSupplier call(AdaptiveEngine engine);

    /** Returns operands whose matrices the engine gets as copies with gaps between their rows, if this kind has those. They are only for timing. */
    default Operands strided() {
        return this;
    }

    /** Returns the loop that a programmer would write without a library. */
    DoubleSupplier plainLoop();

    /** Returns a search for the k best rows, which yields the best score, if these are the operands of a scoring family on floats or bytes. */
    default Optional<DoubleSupplier> topK(AdaptiveEngine engine, int k) {
        return Optional.empty();
    }

    /** Returns what the engine has written, or on the heap what either call has. */
    double[] output();
}
