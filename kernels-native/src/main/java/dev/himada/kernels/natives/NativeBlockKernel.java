package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.analytics.BlockKernel;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;

/** The call into a C microkernel of the routines. Its segments are all ready-made, so it serves every type and storage. */
record NativeBlockKernel(long kernel) implements BlockKernel {
    private static final Linkage LINKAGE = new Linkage(float[].class);

    private static final class BlockDowncall {
        static final MethodHandle HANDLE = Downcalls.link(
                Memory.class,
                FunctionDescriptor.of(
                        JAVA_LONG,
                        ADDRESS,
                        JAVA_LONG,
                        JAVA_LONG,
                        ADDRESS,
                        JAVA_LONG,
                        ADDRESS,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_DOUBLE));
    }

    @Override
    public long run(Block a, Block b, Block out, double pivot) {
        Object first = a.memory().array;
        Object second = b.memory().array;
        Object output = out.memory().array;
        if (first != null && second != null && output != null && LINKAGE.useJni()) {
            return Jni.block(
                    kernel,
                    first,
                    a.offset(),
                    a.stride(),
                    second,
                    b.offset(),
                    output,
                    out.offset(),
                    out.stride(),
                    a.rows(),
                    a.cols(),
                    pivot);
        }
        try {
            return (long) BlockDowncall.HANDLE.invokeExact(
                    kernel,
                    a.memory().pointer,
                    a.offset(),
                    a.stride(),
                    b.memory().pointer,
                    b.offset(),
                    out.memory().pointer,
                    out.offset(),
                    out.stride(),
                    (long) a.rows(),
                    a.cols(),
                    pivot);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
