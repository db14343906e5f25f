package dev.himada.kernels.natives;

import static dev.himada.kernels.natives.Downcalls.OPERAND;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.gemm.EncodedTiles;
import dev.himada.ops.gemm.Gemm;
import java.lang.foreign.FunctionDescriptor;
import java.lang.invoke.MethodHandle;

/** The calls into the C products with narrow weights. Rounding and multiplying have one signature, so that they are linked once. */
record NativeEncodedTiles(long rounder, long kernel, int rows, int speed) implements EncodedTiles {

    private static final Linkage LINKAGE = new Linkage(float[].class);
    private static final long NO_BIAS = -1;

    private static FunctionDescriptor signature() {
        return FunctionDescriptor.ofVoid(
                ADDRESS,
                JAVA_LONG,
                JAVA_LONG,
                ADDRESS,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_LONG,
                OPERAND,
                JAVA_LONG,
                JAVA_LONG,
                JAVA_DOUBLE,
                JAVA_DOUBLE,
                OPERAND,
                JAVA_LONG,
                JAVA_INT);
    }

    private static final class OnArrays {
        static final MethodHandle HANDLE = Downcalls.link(float[].class, signature());
    }

    private static final class OnMemory {
        static final MethodHandle HANDLE = Downcalls.link(Memory.class, signature());
    }

    @Override
    public void round(Gemm<Object> gemm, int depth, Memory rounded, long roundedOffset, long pitch) {
        EncodedPanels weights = (EncodedPanels) gemm.b;
        call(
                rounder,
                rounded,
                roundedOffset,
                pitch,
                weights.memory(),
                weights.balanced() ? weights.channelStart(depth) : 0,
                0,
                weights.block(),
                gemm.m,
                gemm.k,
                weights.balanced() ? gemm.k : 0,
                gemm.a,
                gemm.aOffset,
                gemm.aRow,
                0,
                0,
                gemm.a,
                NO_BIAS,
                0);
    }

    @Override
    public void multiply(Gemm<Object> gemm) {
        EncodedPanels weights = (EncodedPanels) gemm.b;
        call(
                kernel,
                (Memory) gemm.a,
                gemm.aOffset,
                gemm.aRow,
                weights.memory(),
                gemm.bOffset,
                weights.panelBytes(),
                weights.block(),
                gemm.m,
                gemm.k,
                gemm.n,
                gemm.c,
                gemm.cOffset,
                gemm.cRow,
                gemm.alpha,
                gemm.beta,
                gemm.bias == null ? gemm.c : gemm.bias,
                gemm.bias == null ? NO_BIAS : gemm.biasOffset,
                gemm.activation.ordinal());
    }

    private static void call(
            long function,
            Memory a,
            long aOffset,
            long pitch,
            Memory w,
            long wOffset,
            long panelBytes,
            long block,
            long m,
            long k,
            long n,
            Object c,
            long cOffset,
            long cRow,
            double alpha,
            double beta,
            Object bias,
            long biasOffset,
            int activation) {
        try {
            if (c instanceof Memory memory) {
                OnMemory.HANDLE.invokeExact(
                        function,
                        a.pointer,
                        aOffset,
                        pitch,
                        w.pointer,
                        wOffset,
                        panelBytes,
                        block,
                        m,
                        k,
                        n,
                        memory,
                        cOffset,
                        cRow,
                        alpha,
                        beta,
                        (Memory) bias,
                        biasOffset,
                        activation);
            } else if (LINKAGE.useJni()) {
                Jni.encoded(
                        function,
                        a.pointer.address(),
                        aOffset,
                        pitch,
                        w.pointer.address(),
                        wOffset,
                        panelBytes,
                        block,
                        m,
                        k,
                        n,
                        c,
                        cOffset,
                        cRow,
                        alpha,
                        beta,
                        biasOffset == NO_BIAS ? null : bias,
                        biasOffset,
                        activation);
            } else {
                OnArrays.HANDLE.invokeExact(
                        function,
                        a.pointer,
                        aOffset,
                        pitch,
                        w.pointer,
                        wOffset,
                        panelBytes,
                        block,
                        m,
                        k,
                        n,
                        (float[]) c,
                        cOffset,
                        cRow,
                        alpha,
                        beta,
                        (float[]) bias,
                        biasOffset,
                        activation);
            }
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }
}
