package dev.himada.kernels.gpu.cuda;

import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.ops.gemm.Gemm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;

/** One product of cuBLASLt, which can add a bias while it stores its sums. Its GELU is another function than ours, and is not used. */
final class CublasLt {
    private static final int NOT_SUPPORTED = 15;

    // Two attributes of a product's description, and the value of the first that adds a bias.
    private static final int EPILOGUE = 7;
    private static final int BIAS_POINTER = 8;
    private static final int ADD_BIAS = 4;

    private final DriverLibrary library;
    private final CudaContext context;
    private final List<Runnable> destructors = new ArrayList<>();

    CublasLt(DriverLibrary library, CudaContext context) {
        this.library = library;
        this.context = context;
    }

    /** On Linux, cuBLAS also gives the symbols of the libraries that it needs. */
    static boolean isIn(DriverLibrary cublas) {
        return cublas.has("cublasLtMatmul");
    }

    /** Takes a handle of cuBLAS, which is also one of cuBLASLt. Returns false if there is no kernel for these sizes. */
    boolean gemm(long handle, long stream, int type, Gemm<Long> p, long bias) {
        try (Arena arena = Arena.ofConfined()) {
            long product = create("cublasLtMatmulDesc", Cublas.SUMS_IN_F32, Cublas.F32);
            set(product, EPILOGUE, DriverLibrary.cell(arena, ADD_BIAS));
            set(product, BIAS_POINTER, DriverLibrary.cell(arena, bias));
            long result = layout(Cublas.F32, p.m, p.n);
            int status = context.status(
                    library,
                    "cublasLtMatmul",
                    handle,
                    product,
                    DriverLibrary.cell(arena, 1f),
                    p.b,
                    layout(type, p.k, p.n),
                    p.a,
                    layout(type, p.m, p.k),
                    DriverLibrary.cell(arena, 0f),
                    p.c,
                    result,
                    p.c,
                    result,
                    /* algorithm */ 0L,
                    /* workspace */ 0L,
                    /* its size */ 0L,
                    stream);
            Cublas.check("cublasLtMatmul", status == NOT_SUPPORTED ? 0 : status);
            return status == 0;
        } finally {
            destructors.forEach(Runnable::run);
        }
    }

    private long layout(int type, long rows, long cols) {
        return create("cublasLtMatrixLayout", type, cols, rows, cols);
    }

    private long create(String kind, Object... arguments) {
        long object = DriverLibrary.result(out -> {
            List<Object> all = new ArrayList<>(List.of(arguments));
            all.addFirst(out);
            Cublas.check(kind + "Create", library.call(kind + "Create", all.toArray()));
        });
        destructors.add(() -> library.call(kind + "Destroy", object));
        return object;
    }

    private void set(long product, int attribute, MemorySegment value) {
        String function = "cublasLtMatmulDescSetAttribute";
        Cublas.check(function, library.call(function, product, attribute, value, value.byteSize()));
    }
}
