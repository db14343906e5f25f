package dev.himada.kernels.gpu;

import dev.himada.api.Encoding;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.map.MapOperation;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.concurrent.atomic.AtomicInteger;

/** A vendor's BLAS that multiplies b by alpha before the sum, as some of cuBLAS's kernels do. It may also multiply halves, on the host. */
record EagerBlas(Driver driver, AtomicInteger products, boolean tensorCores) implements VendorBlas {
    @Override
    public String name() {
        return "eager";
    }

    @Override
    public void gemm(long stream, Element element, Gemm<Long> p) {
        products.incrementAndGet();
        long length = p.bOffset + (long) p.k * p.n;
        long scaled = driver.allocate(length * element.bytes());
        Object one = DriverLibrary.real(element, 1);
        driver.launch(
                stream,
                driver.load(element, "map"),
                Math.ceilDiv(length, 1024),
                MapOperation.SCALE.ordinal(),
                p.b,
                p.b,
                scaled,
                length,
                DriverLibrary.real(element, p.alpha),
                one);
        driver.launch(
                stream,
                driver.load(element, "matmul"),
                (long) Math.ceilDiv(p.m, 128) * Math.ceilDiv(p.n, 128),
                p.m,
                p.k,
                p.n,
                p.a,
                p.aCol != 1 ? 1 : 0,
                scaled,
                p.bCol != 1 ? 1 : 0,
                one,
                DriverLibrary.real(element, p.beta),
                p.c,
                p.bOffset,
                0L,
                0);
        driver.synchronize(stream);
        driver.free(scaled);
    }

    @Override
    public void gemv(long stream, Element element, Gemm<Long> p) {
        gemm(stream, element, p);
    }

    @Override
    public boolean multipliesHalves(Encoding encoding) {
        return tensorCores;
    }

    @Override
    public void gemm(long stream, Encoding encoding, Gemm<Long> p, boolean narrowResult) {
        try (Arena arena = Arena.ofConfined()) {
            float[] a = widened(stream, encoding, p.a, p.aOffset, (p.m - 1) * p.aRow + (p.k - 1) * p.aCol + 1, arena);
            float[] b = widened(
                    stream, encoding, (Long) p.b, p.bOffset, (p.k - 1) * p.bRow + (p.n - 1) * p.bCol + 1, arena);
            MemorySegment c = arena.allocate((long) p.m * p.n * (narrowResult ? 2 : 4), 4);
            driver.download(stream, p.c, 0, c);
            driver.synchronize(stream);
            for (int at = 0; at < p.m * p.n; at++) {
                float sum = 0;
                for (int i = 0; i < p.k; i++) {
                    sum += a[(int) (at / p.n * p.aRow + i * p.aCol)] * b[(int) (i * p.bRow + at % p.n * p.bCol)];
                }
                if (narrowResult) {
                    c.setAtIndex(ValueLayout.JAVA_SHORT, at, Float.floatToFloat16(sum));
                } else {
                    float old = p.beta == 0 ? 0 : (float) p.beta * c.getAtIndex(ValueLayout.JAVA_FLOAT, at);
                    c.setAtIndex(ValueLayout.JAVA_FLOAT, at, (float) p.alpha * sum + old);
                }
            }
            driver.upload(stream, c, p.c, 0);
            driver.synchronize(stream);
        }
    }

    private float[] widened(long stream, Encoding encoding, long buffer, long offset, long length, Arena arena) {
        MemorySegment halves = arena.allocate(2 * length, 2);
        driver.download(stream, buffer, 2 * offset, halves);
        driver.synchronize(stream);
        float[] values = new float[(int) length];
        for (int i = 0; i < length; i++) {
            short half = halves.getAtIndex(ValueLayout.JAVA_SHORT, i);
            values[i] = encoding == Encoding.F16 ? Float.float16ToFloat(half) : Float.intBitsToFloat(half << 16);
        }
        return values;
    }
}
