package dev.himada.ops.analytics;

import dev.himada.api.Storage;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.base.VariantFactory;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.ElementwiseFamily;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.reduce.ReductionFamily;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.function.Supplier;

/** What a routine is built from: the microkernels of one instruction set, access to its operands, and its threads. */
public final class RoutineContext {
    public final Element element;
    public final VariantFactory factory;

    /** What the microkernels are loaded for. Scratch memory is an array, so a call that is not all on the heap is mixed. */
    public final Storage storage;

    public final Workers workers;

    public RoutineContext(VariantFactory factory, Storage called, Workers workers) {
        this.factory = factory;
        this.element = factory.element();
        this.storage = called == Storage.HEAP ? called : Storage.MIXED;
        this.workers = workers;
    }

    public Object base(Block block) {
        return block.memory().base(storage);
    }

    /** Returns a new matrix of zeros. */
    public Block scratch(int rows, long cols) {
        return Block.dense(Memory.onHeap(element, Math.toIntExact(rows * cols)), rows, cols);
    }

    public double get(Block block, long row, long col) {
        return element.get(base(block), block.at(row, col));
    }

    public void set(Block block, long row, long col, double value) {
        element.set(base(block), block.at(row, col), value);
    }

    /** Sets the elements of a row from one column up to another. */
    public void fill(Block block, long row, long from, long to, double value) {
        if (block.memory().array instanceof float[] floats) {
            Arrays.fill(floats, (int) block.at(row, from), (int) block.at(row, to), (float) value);
        } else if (block.memory().array instanceof double[] doubles) {
            Arrays.fill(doubles, (int) block.at(row, from), (int) block.at(row, to), value);
        } else {
            for (long col = from; col < to; col++) {
                set(block, row, col, value);
            }
        }
    }

    /** Copies the first row of a block to another, unless they are the same. */
    public void copy(Block from, Block to) {
        if (from.memory() != to.memory() || from.offset() != to.offset()) {
            MemorySegment.copy(
                    from.memory().segment,
                    element.bytes(from.offset()),
                    to.memory().segment,
                    element.bytes(to.offset()),
                    element.bytes(from.cols()));
        }
    }

    public Reduction<Object> reduction(Reduction.Op op) {
        return ReductionFamily.kernel(factory, op, storage, Workers.NONE);
    }

    public Elementwise<Object> map(MapOperation op) {
        return ElementwiseFamily.kernel(factory, op, storage, Workers.NONE);
    }

    /** Returns the set's microkernel, or else a form that is composed of others. */
    public BlockKernel fusedOr(BlockKernel.Op op, Supplier<BlockKernel> composed) {
        return factory.has(op) ? factory.load(op, storage) : composed.get();
    }

    /** Returns the threads that may work on these operands: only the caller, if one of them is confined to it. */
    public Workers workersFor(Block... operands) {
        Workers allowed = workers;
        for (Block operand : operands) {
            allowed = allowed.unlessConfined(operand.memory());
        }
        return allowed;
    }
}
