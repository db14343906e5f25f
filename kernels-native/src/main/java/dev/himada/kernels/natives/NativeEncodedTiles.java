package dev.himada.kernels.natives;

import dev.himada.internal.encoding.EncodedPanels;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.gemm.EncodedTiles;
import dev.himada.ops.gemm.Gemm;

/** The calls into the C products with narrow weights. */
record NativeEncodedTiles(long rounder, long kernel, int rows, int speed) implements EncodedTiles {

    private static final long NO_BIAS = -1;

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
        if (c instanceof Memory memory) {
            Calls.Encoded.call(
                    function,
                    a,
                    aOffset,
                    pitch,
                    w,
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
        } else {
            Calls.Encoded.call(
                    function,
                    a,
                    aOffset,
                    pitch,
                    w,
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
    }
}
