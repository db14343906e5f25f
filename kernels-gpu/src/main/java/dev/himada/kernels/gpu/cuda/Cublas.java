package dev.himada.kernels.gpu.cuda;

import dev.himada.api.Encoding;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/** NVIDIA's BLAS. It is column-major, so it is asked for the transpose of each product. */
final class Cublas {
    /** More than cuBLAS takes for its code and workspace. */
    private static final long BYTES_TO_START = 1L << 30;

    private static final int NOT_INITIALIZED = 1;
    private static final int OUT_OF_MEMORY = 3;
    private static final int PLAIN = 0;
    private static final int TRANSPOSED = 1;

    /** The mode in which f32 stays f32, rather than being rounded to TF32, and no partial sum is rounded to a narrow result's type. */
    private static final int FULL_PRECISION = 16;

    // The values of cudaDataType and cublasComputeType_t, and the algorithm that lets cuBLAS choose.
    static final int F32 = 0;
    private static final int F16 = 2;
    private static final int BF16 = 14;
    static final int SUMS_IN_F32 = 68;
    private static final int ANY_ALGORITHM = -1;

    private final DriverLibrary library;

    /** Made at the first product, since that takes most of a second. */
    private long handle;

    Cublas(DriverLibrary library) {
        this.library = library;
    }

    /** Returns the library that {@code himada.cublas} names, or else one that is installed, or null. */
    static @Nullable Cublas find(@Nullable String setting) throws UnavailableException {
        if (setting == null) {
            return DriverLibrary.load("libcublas.so.13", "libcublas.so.12", "cublas64_13.dll", "cublas64_12.dll")
                    .map(Cublas::new)
                    .orElse(null);
        }
        return setting.equalsIgnoreCase("off")
                ? null
                : DriverLibrary.load(setting)
                        .filter(named -> named.has("cublasSgemm_v2"))
                        .map(Cublas::new)
                        .orElseThrow(() -> new UnavailableException(
                                "cannot load " + setting + " as cuBLAS", "correct himada.cublas, or set it to off"));
    }

    String description() {
        return "cuBLAS " + property(0) + "." + property(1);
    }

    private int property(int which) {
        return (int)
                DriverLibrary.result(out -> check("cublasGetProperty", library.call("cublasGetProperty", which, out)));
    }

    private void call(CudaContext context, String function, Object... arguments) {
        check(function, context.status(library, function, arguments));
    }

    static void check(String function, int status) {
        if (status != 0) {
            throw new DeviceFailure(
                    status == OUT_OF_MEMORY ? DeviceFailure.Kind.OUT_OF_MEMORY : DeviceFailure.Kind.DEVICE_ERROR,
                    function + " failed with status " + status);
        }
    }

    /** Returns the products on one device. */
    VendorBlas in(CudaContext context) {
        return new VendorBlas() {
            @Override
            public String name() {
                return "cublas";
            }

            @Override
            public void gemm(long stream, Element element, Gemm<Long> p) {
                try (Arena arena = Arena.ofConfined()) {
                    call(
                            context,
                            prefix(element) + "gemm_v2",
                            handleOn(context, stream),
                            p.bCol != 1 ? TRANSPOSED : PLAIN,
                            p.aCol != 1 ? TRANSPOSED : PLAIN,
                            p.n,
                            p.m,
                            p.k,
                            DriverLibrary.cell(arena, DriverLibrary.real(element, p.alpha)),
                            (Long) p.b + element.bytes(p.bOffset),
                            p.bCol != 1 ? p.k : p.n,
                            p.a,
                            p.aCol != 1 ? p.m : p.k,
                            DriverLibrary.cell(arena, DriverLibrary.real(element, p.beta)),
                            p.c,
                            p.n);
                }
            }

            @Override
            public boolean multipliesHalves(Encoding encoding) {
                return library.has("cublasGemmEx") && (encoding == Encoding.F16 || context.hasBf16());
            }

            @Override
            public void gemm(long stream, Encoding encoding, Gemm<Long> p, boolean narrowResult) {
                int type = encoding == Encoding.F16 ? F16 : BF16;
                try (Arena arena = Arena.ofConfined()) {
                    call(
                            context,
                            "cublasGemmEx",
                            handleOn(context, stream),
                            p.bCol != 1 ? TRANSPOSED : PLAIN,
                            p.aCol != 1 ? TRANSPOSED : PLAIN,
                            p.n,
                            p.m,
                            p.k,
                            DriverLibrary.cell(arena, (float) p.alpha),
                            (Long) p.b + Short.BYTES * p.bOffset,
                            type,
                            (int) (p.bCol != 1 ? p.bCol : Math.max(p.bRow, p.n)),
                            p.a + Short.BYTES * p.aOffset,
                            type,
                            (int) (p.aCol != 1 ? p.aCol : Math.max(p.aRow, p.k)),
                            DriverLibrary.cell(arena, (float) p.beta),
                            p.c,
                            narrowResult ? type : F32,
                            p.n,
                            SUMS_IN_F32,
                            ANY_ALGORITHM);
                }
            }

            @Override
            public boolean gemmWithBias(long stream, Encoding encoding, Gemm<Long> p, long bias) {
                int type = encoding == Encoding.F16 ? F16 : BF16;
                return CublasLt.isIn(library)
                        && new CublasLt(library, context).gemm(handleOn(context, stream), stream, type, p, bias);
            }

            @Override
            public void gemv(long stream, Element element, Gemm<Long> p) {
                try (Arena arena = Arena.ofConfined()) {
                    call(
                            context,
                            prefix(element) + "gemv_v2",
                            handleOn(context, stream),
                            TRANSPOSED,
                            p.k,
                            p.m,
                            DriverLibrary.cell(arena, DriverLibrary.real(element, p.alpha)),
                            p.a,
                            p.k,
                            p.b,
                            1,
                            DriverLibrary.cell(arena, DriverLibrary.real(element, p.beta)),
                            p.c,
                            1);
                }
            }
        };
    }

    private static String prefix(Element element) {
        return switch (element) {
            case F32 -> "cublasS";
            case F64 -> "cublasD";
            default -> throw new IllegalArgumentException("cuBLAS is not used for " + element.label());
        };
    }

    private long handleOn(CudaContext context, long stream) {
        if (handle == 0) {
            handle = DriverLibrary.result(out -> create(context, out));
            call(context, "cublasSetMathMode", handle, FULL_PRECISION);
        }
        call(context, "cublasSetStream_v2", handle, stream);
        return handle;
    }

    /** Creation gives one status for a broken installation and for a full device, which may be free again later. */
    private void create(CudaContext context, MemorySegment out) {
        int status = context.status(library, "cublasCreate_v2", out);
        check(
                "cublasCreate_v2",
                status == NOT_INITIALIZED && context.freeBytes() < BYTES_TO_START ? OUT_OF_MEMORY : status);
    }

    void close(CudaContext context) {
        if (handle != 0) {
            context.release(library, "cublasDestroy_v2", handle);
        }
    }
}
