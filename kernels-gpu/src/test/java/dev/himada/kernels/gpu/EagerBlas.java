package dev.himada.kernels.gpu;

import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.driver.Driver;
import dev.himada.kernels.gpu.driver.DriverLibrary;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.map.MapOperation;
import java.util.concurrent.atomic.AtomicInteger;

/** A vendor's BLAS that multiplies b by alpha before the sum, as some of cuBLAS's kernels do. */
record EagerBlas(Driver driver, AtomicInteger products) implements VendorBlas {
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
                p.bOffset);
        driver.synchronize(stream);
        driver.free(scaled);
    }

    @Override
    public void gemv(long stream, Element element, Gemm<Long> p) {
        gemm(stream, element, p);
    }
}
