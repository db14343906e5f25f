// Twins: 128-bit
package dev.himada.kernels.vector;

import dev.himada.api.Storage;
import dev.himada.internal.Traits;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.vector.loops.DotI8WideHeap;
import dev.himada.kernels.vector.loops.DotI8WideMixed;
import dev.himada.kernels.vector.loops.DotI8WideOffHeap;
import dev.himada.kernels.vector.loops.SearchI8WideHeap;
import dev.himada.kernels.vector.loops.SearchI8WideMixed;
import dev.himada.kernels.vector.loops.SearchI8WideOffHeap;
import dev.himada.ops.JavaKernels;
import dev.himada.ops.base.KernelOperation;
import dev.himada.ops.reduce.ByteDot;

/** The microkernels of one vector width. */
final class VectorKernelsWide extends JavaKernels {
    VectorKernelsWide(int bits) {
        super("vector-" + bits, new Traits(Traits.Code.VECTOR_API, bits, 1, false));
    }

    @Override
    public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
        boolean dot = operation == ByteDot.Op.DOT;
        return switch (first) {
            case F32 ->
                switch (storage) {
                    case HEAP -> VectorLoaderF32WideHeap.load(operation);
                    case OFF_HEAP -> VectorLoaderF32WideOffHeap.load(operation);
                    case MIXED, SHARED, MAPPED -> VectorLoaderF32WideMixed.load(operation);
                };
            case F64 ->
                switch (storage) {
                    case HEAP -> VectorLoaderF64WideHeap.load(operation);
                    case OFF_HEAP -> VectorLoaderF64WideOffHeap.load(operation);
                    case MIXED, SHARED, MAPPED -> VectorLoaderF64WideMixed.load(operation);
                };
            case I8 ->
                switch (storage) {
                    case HEAP -> dot ? new DotI8WideHeap() : new SearchI8WideHeap();
                    case OFF_HEAP -> dot ? new DotI8WideOffHeap() : new SearchI8WideOffHeap();
                    case MIXED, SHARED, MAPPED -> dot ? new DotI8WideMixed() : new SearchI8WideMixed();
                };
        };
    }
}
