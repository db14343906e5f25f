package dev.himada.kernels.scalar;

import dev.himada.api.Storage;
import dev.himada.internal.Traits;
import dev.himada.internal.memory.Element;
import dev.himada.ops.JavaKernels;
import dev.himada.ops.base.KernelOperation;

/** The microkernels in plain Java. The exact set differs only in the order of its sums. */
final class ScalarKernels extends JavaKernels {
    ScalarKernels(boolean exact) {
        super(exact ? "scalar-exact" : "scalar", new Traits(Traits.Code.JAVA, 0, 1, exact));
    }

    @Override
    public Object load(KernelOperation<?> operation, Element first, Element second, Storage storage) {
        boolean exact = traits().exact();
        return switch (first) {
            case F32 ->
                switch (storage) {
                    case HEAP -> ScalarLoaderF32Heap.load(operation, exact);
                    case OFF_HEAP -> ScalarLoaderF32OffHeap.load(operation, exact);
                    case MIXED, SHARED, MAPPED -> ScalarLoaderF32Mixed.load(operation, exact);
                };
            case F64 ->
                switch (storage) {
                    case HEAP -> ScalarLoaderF64Heap.load(operation, exact);
                    case OFF_HEAP -> ScalarLoaderF64OffHeap.load(operation, exact);
                    case MIXED, SHARED, MAPPED -> ScalarLoaderF64Mixed.load(operation, exact);
                };
            case I8 ->
                switch (storage) {
                    case HEAP -> new BytesI8Heap();
                    case OFF_HEAP -> new BytesI8OffHeap();
                    case MIXED, SHARED, MAPPED -> new BytesI8Mixed();
                };
        };
    }
}
