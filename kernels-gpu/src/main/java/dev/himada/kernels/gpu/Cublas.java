package dev.himada.kernels.gpu;

import dev.himada.spi.UnavailableException;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.spi.memory.Element;
import java.lang.foreign.Arena;
import org.jspecify.annotations.Nullable;

/** NVIDIA's BLAS. It is column-major, so it is asked for the transpose of each product. */
final class Cublas {
    private static final int OUT_OF_MEMORY = 3;
    private static final int PLAIN = 0;
    private static final int TRANSPOSED = 1;

    /** The mode in which f32 stays f32, rather than being rounded to TF32. */
    private static final int DEFAULT_MATH = 0;

    private final Binding library;

    /** Made at the first product, since that takes most of a second. */
    private long handle;

    private Cublas(Binding library) {
        this.library = library;
    }

    /** Returns the library that {@code himada.cublas} names, or else one that is installed, or null. */
    static @Nullable Cublas find(@Nullable String setting) throws UnavailableException {
        if (setting == null) {
            return Binding.load("libcublas.so.13", "libcublas.so.12", "cublas64_13.dll", "cublas64_12.dll")
                    .map(Cublas::new)
                    .orElse(null);
        }
        return setting.equalsIgnoreCase("off")
                ? null
                : Binding.load(setting)
                        .filter(named -> named.has("cublasSgemm_v2"))
                        .map(Cublas::new)
                        .orElseThrow(() -> new UnavailableException(
                                "cannot load " + setting + " as cuBLAS", "correct himada.cublas, or set it to off"));
    }

    String description() {
        return "cuBLAS " + property(0) + "." + property(1);
    }

    private int property(int which) {
        return (int) Binding.result(out -> call("cublasGetProperty", which, out));
    }

    private void call(String function, Object... arguments) {
        int status = library.call(function, arguments);
        if (status != 0) {
            throw new DeviceFailure(
                    status == OUT_OF_MEMORY ? DeviceFailure.Kind.OUT_OF_MEMORY : DeviceFailure.Kind.DEVICE_ERROR,
                    function + " failed with status " + status);
        }
    }

    /** Returns the products, which run {@code enter} to make the device's context current. */
    VendorBlas in(Runnable enter) {
        return new VendorBlas() {
            @Override
            public String name() {
                return "cublas";
            }

            @Override
            public void gemm(long stream, Element element, Gemm p) {
                enter.run();
                try (Arena arena = Arena.ofConfined()) {
                    call(
                            element == Element.F32 ? "cublasSgemm_v2" : "cublasDgemm_v2",
                            handleOn(stream),
                            p.bTransposed() ? TRANSPOSED : PLAIN,
                            p.aTransposed() ? TRANSPOSED : PLAIN,
                            p.n(),
                            p.m(),
                            p.k(),
                            Binding.cell(arena, Binding.real(element, p.alpha())),
                            p.b(),
                            p.bTransposed() ? p.k() : p.n(),
                            p.a(),
                            p.aTransposed() ? p.m() : p.k(),
                            Binding.cell(arena, Binding.real(element, p.beta())),
                            p.c(),
                            p.n());
                }
            }

            @Override
            public void gemv(
                    long stream,
                    Element element,
                    int rows,
                    int cols,
                    double alpha,
                    long a,
                    long x,
                    double beta,
                    long y) {
                enter.run();
                try (Arena arena = Arena.ofConfined()) {
                    call(
                            element == Element.F32 ? "cublasSgemv_v2" : "cublasDgemv_v2",
                            handleOn(stream),
                            TRANSPOSED,
                            cols,
                            rows,
                            Binding.cell(arena, Binding.real(element, alpha)),
                            a,
                            cols,
                            x,
                            1,
                            Binding.cell(arena, Binding.real(element, beta)),
                            y,
                            1);
                }
            }
        };
    }

    private long handleOn(long stream) {
        if (handle == 0) {
            handle = Binding.result(out -> call("cublasCreate_v2", out));
            call("cublasSetMathMode", handle, DEFAULT_MATH);
        }
        call("cublasSetStream_v2", handle, stream);
        return handle;
    }

    void close() {
        if (handle != 0) {
            library.call("cublasDestroy_v2", handle);
        }
    }
}
