// Twins: f64, off-heap, mixed
package dev.himada.kernels.natives;

import static dev.himada.kernels.natives.Downcalls.OPERAND;
import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BOOLEAN;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.himada.internal.memory.Memory;
import dev.himada.ops.gemm.DenseProduct;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemm.Tiles;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import org.jspecify.annotations.Nullable;

/** The calls into the C tiles of a matrix product. */
@SuppressWarnings("serial") // It is a Throwable only to keep the JIT from inlining it.
final class NativeTilesF32Heap extends NativeCall implements Tiles<float[]> {
    private static final Linkage LINKAGE = new Linkage(float[].class);

    private static final class TileDowncall {
        static final MethodHandle PACK = Downcalls.link(
                float[].class,
                FunctionDescriptor.ofVoid(JAVA_LONG, JAVA_LONG, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_LONG, ADDRESS));

        static final MethodHandle MULTIPLY = Downcalls.link(
                float[].class,
                FunctionDescriptor.ofVoid(
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        OPERAND,
                        JAVA_LONG,
                        JAVA_LONG,
                        JAVA_LONG,
                        ADDRESS,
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
                        JAVA_BOOLEAN,
                        JAVA_INT));
    }

    private final int rows;
    private final int columns;
    private final long packer;

    NativeTilesF32Heap(Symbols symbols) {
        super(symbols.kernel("matmul"));

        this.rows = symbols.constant("tile_rows");
        this.columns = symbols.constant("tile_columns");
        this.packer = symbols.kernel("pack").address();
    }

    @Override
    public int rows() {
        return rows;
    }

    @Override
    public int columns() {
        return columns;
    }

    @Override
    public boolean packsOffHeap() {
        return true;
    }

    @Override
    public void pack(int k, int n, float[] b, long bOffset, long bRow, long bCol, Memory panels) {
        if (LINKAGE.useJni()) {
            Jni.pack(packer, k, n, b, bOffset, bRow, bCol, panels.pointer.address());
            return;
        }
        try {
            TileDowncall.PACK.invokeExact(packer, (long) k, (long) n, b, bOffset, bRow, bCol, panels.pointer);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }

    @Override
    public void multiply(Gemm<float[]> gemm, Memory spare) {
        float[] a = gemm.a;
        float[] c = gemm.c;
        float @Nullable [] bias = gemm.bias;
        Memory panels = (Memory) gemm.b;
        int width = (int) gemm.bRow;
        float[] biasOrUnread = bias == null ? c : bias;
        boolean hasBias = bias != null;
        int function = gemm.activation.ordinal();
        if (LINKAGE.useJni()) {
            Jni.tiles(
                    kernel,
                    gemm.m,
                    gemm.k,
                    gemm.n,
                    a,
                    gemm.aOffset,
                    gemm.aRow,
                    gemm.aCol,
                    panels.pointer.address(),
                    gemm.bOffset,
                    width,
                    gemm.bCol,
                    c,
                    gemm.cOffset,
                    gemm.cRow,
                    gemm.alpha,
                    gemm.beta,
                    biasOrUnread,
                    gemm.biasOffset,
                    hasBias,
                    function);
            return;
        }
        try {
            TileDowncall.MULTIPLY.invokeExact(
                    kernel,
                    (long) gemm.m,
                    (long) gemm.k,
                    (long) gemm.n,
                    a,
                    gemm.aOffset,
                    gemm.aRow,
                    gemm.aCol,
                    panels.pointer,
                    gemm.bOffset,
                    (long) width,
                    gemm.bCol,
                    c,
                    gemm.cOffset,
                    gemm.cRow,
                    gemm.alpha,
                    gemm.beta,
                    biasOrUnread,
                    gemm.biasOffset,
                    hasBias,
                    function);
        } catch (Throwable e) {
            throw Downcalls.rethrow(e);
        }
    }

    static final class Direct extends NativeCall implements Matmul<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class DirectDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            JAVA_LONG,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_LONG,
                            JAVA_DOUBLE,
                            JAVA_DOUBLE,
                            OPERAND,
                            JAVA_LONG,
                            JAVA_BOOLEAN,
                            JAVA_INT));
        }

        Direct(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public void multiply(Gemm<float[]> gemm) {
            float[] a = gemm.a;
            float[] c = gemm.c;
            float @Nullable [] bias = gemm.bias;
            float[] b = (float[]) gemm.b;
            float[] biasOrUnread = bias == null ? c : bias;
            if (LINKAGE.useJni()) {
                Jni.direct(
                        kernel,
                        gemm.m,
                        gemm.k,
                        gemm.n,
                        a,
                        gemm.aOffset,
                        gemm.aRow,
                        gemm.aCol,
                        b,
                        gemm.bOffset,
                        gemm.bRow,
                        c,
                        gemm.cOffset,
                        gemm.cRow,
                        gemm.alpha,
                        gemm.beta,
                        biasOrUnread,
                        gemm.biasOffset,
                        bias != null,
                        gemm.activation.ordinal());
                return;
            }
            try {
                DirectDowncall.HANDLE.invokeExact(
                        kernel,
                        (long) gemm.m,
                        (long) gemm.k,
                        (long) gemm.n,
                        a,
                        gemm.aOffset,
                        gemm.aRow,
                        gemm.aCol,
                        b,
                        gemm.bOffset,
                        gemm.bRow,
                        c,
                        gemm.cOffset,
                        gemm.cRow,
                        gemm.alpha,
                        gemm.beta,
                        biasOrUnread,
                        gemm.biasOffset,
                        bias != null,
                        gemm.activation.ordinal());
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }

    static final class Dense extends NativeCall implements DenseProduct<float[]> {
        private static final Linkage LINKAGE = new Linkage(float[].class);

        private static final class DenseDowncall {
            static final MethodHandle HANDLE = Downcalls.link(
                    float[].class,
                    FunctionDescriptor.ofVoid(
                            OPERAND, OPERAND, OPERAND, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG,
                            JAVA_LONG));
        }

        Dense(MemorySegment kernel) {
            super(kernel);
        }

        @Override
        public void multiply(
                int m, int k, int n, float[] a, long aOffset, float[] b, long bOffset, float[] c, long cOffset) {
            if (LINKAGE.useJni()) {
                Jni.dense(kernel, a, b, c, m, k, n, aOffset, bOffset, cOffset);
                return;
            }
            try {
                DenseDowncall.HANDLE.invokeExact(
                        kernel, a, b, c, (long) m, (long) k, (long) n, aOffset, bOffset, cOffset);
            } catch (Throwable e) {
                throw Downcalls.rethrow(e);
            }
        }
    }
}
