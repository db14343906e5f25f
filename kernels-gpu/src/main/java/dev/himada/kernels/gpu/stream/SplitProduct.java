package dev.himada.kernels.gpu.stream;

import dev.himada.api.Encoding;
import dev.himada.kernels.gpu.driver.VendorBlas;
import dev.himada.ops.gemm.Gemm;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * An f32 product on the tensor cores. Each element is the exact sum of three bf16 pieces, and six of the nine products of pieces are
 * enough for the accuracy of f32. The smallest are added first. Tensor cores truncate their sums, so the leading product is summed in
 * chunks, which are then added with rounding.
 *
 * <p>Both operands are scaled up, so that even a subnormal number has exact pieces. If an element is too large for that, or is not finite,
 * the plain kernel computes the product again. The device decides that by itself, so the host never waits.
 */
public final class SplitProduct {
    private static final int CHUNK = 512;
    private static final double SCALE = 0x1p24;

    /** The scaled products of elements up to this cannot overflow at any depth that is taken. */
    private static final double LIMIT = 0x1p30;

    private static final int MOST_DEPTH = 1 << 18;

    /** The bound of a shallower product has no room for the three products that are left out. */
    private static final int LEAST_DEPTH = 16;

    /** The pieces of a and of b that lie side by side along the depth. Only a product of one chunk has all six pairs written out. */
    private static final int[] A_PIECES = {0, 1, 2, 0, 1, 0};

    private static final int[] B_PIECES = {2, 1, 0, 1, 0, 0};

    /** A flag needs no clearing, since each product has a mark of its own. A stale one that matches only costs time. */
    private static final AtomicInteger MARKS = new AtomicInteger(1 << 30);

    private final GpuStream stream;
    private final int depth;
    private final int copies;
    private final long flag;
    private final int mark = MARKS.incrementAndGet();

    /** A factor's pieces, with the steps from one to the next along its side and its depth. */
    private record Pieces(long buffer, long sideStride, long depthStride) {}

    private SplitProduct(GpuStream stream, int depth) {
        this.stream = stream;
        this.depth = depth;
        this.copies = depth <= CHUNK ? 6 : 3;
        this.flag = stream.borrow(1);
    }

    /** Queues what {@link GpuKernels#matmul} does, which also takes the products that this cannot, such as those with rows of odd length. */
    public static void matmul(GpuStream stream, Gemm<Long> p) {
        VendorBlas blas = stream.gpu.tensorCores(Encoding.BF16);
        if (blas == null
                || p.alpha != 1
                || p.beta != 0
                || p.isEmpty()
                || ((p.aCol == 1 ? p.k : p.m) | (p.bCol == 1 ? p.n : p.k)) % 2 != 0
                || p.k < LEAST_DEPTH
                || p.k > MOST_DEPTH
                || (long) Math.max(p.m, p.n) * p.k > 1 << 30) {
            GpuKernels.matmul(stream, p);
            return;
        }
        new SplitProduct(stream, p.k).multiply(blas, p);
    }

    private void multiply(VendorBlas blas, Gemm<Long> p) {
        Pieces a = split(p.a, 0, p.m, p.aCol == 1, A_PIECES);
        Pieces b = split((Long) p.b, p.bOffset, p.n, p.bCol != 1, B_PIECES);
        // Each term is where it starts along a and along b, and its length.
        List<int[]> terms = new ArrayList<>(List.of(new int[] {0, 0, copies * depth}));
        if (copies == 3) {
            terms.add(new int[] {0, depth, 2 * depth});
            for (int first = 0; first < depth; first += CHUNK) {
                terms.add(new int[] {first, 2 * depth + first, Math.min(depth - first, CHUNK)});
            }
        }
        stream.launchVendor(blas.name() + "-gemm", handle -> {
            for (int i = 0; i < terms.size(); i++) {
                int[] term = terms.get(i);

                blas.gemm(
                        handle,
                        Encoding.BF16,
                        Gemm.dense(p.m, term[2], p.n, a.buffer, b.buffer, p.c)
                                .a(a.buffer, term[0] * a.depthStride, a.sideStride, a.depthStride)
                                .b(b.buffer, term[1] * b.depthStride, b.depthStride, b.sideStride)
                                .scaled(1, i == 0 ? 0 : 1),
                        false);
            }
        });
        GpuKernels.ownProduct(stream, p, flag, mark);
        // The vendor would flush subnormal results if it scaled them.
        GpuKernels.activate(stream, p, 1 / (SCALE * SCALE), flag, mark, 0, 0);
    }

    private Pieces split(long factor, long offset, int side, boolean alongDepth, int[] pieces) {
        int length = side * depth;
        long buffer = stream.borrowBytes((long) length * copies * Short.BYTES);
        int order = 0;
        for (int copy = 0; copy < copies; copy++) {
            order |= pieces[copy] << (2 * copy);
        }
        long lineStride = alongDepth ? (long) copies * depth : side;
        stream.launch(
                "split",
                Math.ceilDiv(length / 2, GpuKernels.MAP_RUN),
                factor,
                offset,
                length,
                alongDepth ? depth : side,
                SCALE,
                LIMIT,
                buffer,
                lineStride,
                (long) (alongDepth ? depth : length),
                copies,
                order,
                flag,
                mark);
        return alongDepth ? new Pieces(buffer, lineStride, 1) : new Pieces(buffer, 1, lineStride);
    }
}
