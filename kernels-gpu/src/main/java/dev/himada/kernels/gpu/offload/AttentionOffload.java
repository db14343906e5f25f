package dev.himada.kernels.gpu.offload;

import dev.himada.api.Encoding;
import dev.himada.internal.Family;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.kernels.gpu.stream.HalfKernels;
import dev.himada.kernels.gpu.stream.RowKernels;
import dev.himada.kernels.gpu.stream.Strided;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.attention.Attention;

/** Attention on host operands. */
record AttentionOffload(GpuContext gpu, Family<?> family) implements Attention {
    @Override
    public void attend(Block q, Block k, Block v, Sequences sequences, double scale, Block out) {
        Pipeline.whole(
                gpu, family, stream -> attend(stream, q, upload(stream, k), upload(stream, v), sequences, scale, out));
    }

    @Override
    public void attend(Block q, EncodedRows k, EncodedRows v, Sequences sequences, double scale, Block out) {
        Pipeline.whole(
                gpu, family, stream -> attend(stream, q, widen(stream, k), widen(stream, v), sequences, scale, out));
    }

    private void attend(GpuStream stream, Block q, Strided k, Strided v, Sequences sequences, double scale, Block out) {
        long result = stream.borrow(out.rows() * out.cols());
        RowKernels.attend(
                stream,
                upload(stream, q),
                k,
                v,
                sequences,
                scale,
                Strided.dense(result, out.cols()),
                q.cols(),
                out.cols());
        stream.download(result, region(out));
    }

    private Region region(Block block) {
        return Region.of(block.memory(), family.element(), block.offset(), block.stride(), block.rows(), block.cols());
    }

    private Strided upload(GpuStream stream, Block block) {
        return Strided.dense(stream.upload(region(block)), block.cols());
    }

    private static Strided widen(GpuStream stream, EncodedRows rows) {
        long halves = stream.upload(Region.of(
                rows.memory(),
                Element.I8,
                rows.offset(),
                rows.stride(),
                rows.rows(),
                (long) rows.cols() * Short.BYTES));
        long length = (long) rows.rows() * rows.cols();
        Encoding encoding = Encoding.valueOf(rows.format().name());
        return Strided.dense(
                HalfKernels.widen(stream, encoding, halves, 0, stream.borrow(length), length), rows.cols());
    }
}
