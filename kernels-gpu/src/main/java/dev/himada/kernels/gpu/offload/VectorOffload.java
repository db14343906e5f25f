package dev.himada.kernels.gpu.offload;

import dev.himada.internal.Family;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.RowKernels;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import java.util.DoubleSummaryStatistics;

/** The kernels on host vectors and rows: each copies its operands to the device and its result back. */
record VectorOffload(GpuContext gpu, Family<?> family, Element element) {
    Elementwise<Object> elementwise(MapOperation op) {
        return (a, aOffset, b, bOffset, out, outOffset, n, p, q) -> run(n, (stream, first, count) -> {
            long x = stream.upload(Region.vector(a, element, aOffset + first, count));
            long y =
                    a == b && aOffset == bOffset ? x : stream.upload(Region.vector(b, element, bOffset + first, count));
            GpuKernels.map(stream, op, x, y, x, count, p, q);
            stream.download(x, Region.vector(out, element, outOffset + first, count));
        });
    }

    Reduction<Object> reduction(Reduction.Op op) {
        return (a, aOffset, b, bOffset, n) -> {
            DoubleSummaryStatistics pieces = new DoubleSummaryStatistics();
            run(n, (stream, first, count) -> {
                long x = stream.upload(Region.vector(a, element, aOffset + first, count));
                long y = a == b && aOffset == bOffset
                        ? x
                        : stream.upload(Region.vector(b, element, bOffset + first, count));
                GpuKernels.fold(stream, op, x, y, count, pieces);
            });
            return element.round(GpuKernels.join(op, pieces));
        };
    }

    Search<Object> search(Search.Op op) {
        return (a, offset, n, key) -> {
            ExtremeSearch extreme = new ExtremeSearch(op);
            run(
                    n,
                    (stream, first, count) -> extreme.search(
                            stream, stream.upload(Region.vector(a, element, offset + first, count)), first, count));
            return extreme.position();
        };
    }

    Rowwise<Object> byRow(Rowwise.Op op) {
        return (in,
                inOffset,
                inStride,
                out,
                outOffset,
                outStride,
                rows,
                cols,
                gain,
                gainOffset,
                shift,
                shiftOffset,
                epsilon) -> {
            Region from = Region.of(in, element, inOffset, inStride, rows, cols);
            Region to = Region.of(out, element, outOffset, outStride, rows, cols);
            Pipeline.run(gpu, family, rows, Pipeline.step(element, cols), common -> {
                long gains = gain == null ? 0 : common.upload(Region.vector(gain, element, gainOffset, cols));
                long shifts = shift == null ? 0 : common.upload(Region.vector(shift, element, shiftOffset, cols));
                return (stream, first, count) -> {
                    long buffer = stream.upload(from.rows(first, count));
                    RowKernels.byRow(stream, op, buffer, buffer, count, cols, gains, shifts, epsilon);
                    stream.download(buffer, to.rows(first, count));
                };
            });
        };
    }

    private void run(long n, Pipeline.Piece piece) {
        Pipeline.run(gpu, family, n, Pipeline.step(element, 1), unused -> piece);
    }
}
