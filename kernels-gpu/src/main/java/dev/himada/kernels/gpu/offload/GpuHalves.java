package dev.himada.kernels.gpu.offload;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.RowFormat;
import dev.himada.kernels.gpu.driver.GemmArguments;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.HalfKernels;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.device.HalfResidence;
import dev.himada.ops.device.Residence;
import org.jspecify.annotations.Nullable;

/** Resident halves on a GPU. Their work is counted under the family that does the same on the CPU. */
record GpuHalves(GpuResidence residence) implements HalfResidence {

    private static long at(Residence.Buffer buffer) {
        return GpuResidence.at(buffer);
    }

    private static GpuKernels.Rows rows(Residence.Buffer halves) {
        return new GpuKernels.Rows(at(halves), false, 0, halves.rows(), halves.cols() / 2, 0);
    }

    @Override
    public void narrow(Encoding encoding, Residence.Buffer floats, Residence.Buffer halves) {
        residence.queue(
                "resident",
                Element.F32,
                stream -> HalfKernels.narrow(stream, encoding, at(floats), at(halves), floats.length()));
    }

    @Override
    public void widen(Encoding encoding, Residence.Buffer halves, Residence.Buffer floats) {
        residence.queue(
                "resident",
                Element.F32,
                stream -> HalfKernels.widen(stream, encoding, at(halves), 0, at(floats), floats.length()));
    }

    @Override
    public void matmul(
            Encoding encoding,
            Residence.Buffer a,
            Residence.Buffer b,
            Residence.Buffer c,
            Residence.@Nullable Buffer bias,
            Activation activation) {
        GemmArguments product =
                new GemmArguments(a.rows(), b.rows(), c.cols(), at(a), false, at(b), false, 1, 0, at(c));
        residence.queue(
                FamiliesEncoded.matmul(encoding),
                stream -> HalfKernels.matmul(stream, encoding, product, bias == null ? 0 : at(bias), activation));
    }

    @Override
    public void score(
            Encoding encoding,
            Metric metric,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            Residence.Buffer scores) {
        residence.queue(
                FamiliesEncoded.score(RowFormat.of(encoding)),
                stream -> HalfKernels.score(
                        stream, encoding, metric, at(queries), queries.rows(), rows(corpus), at(scores)));
    }

    @Override
    public int top(
            Encoding encoding,
            Metric metric,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            int k,
            int[] ids,
            float[] scores) {
        // Without tensor cores, a block of rows is widened.
        return residence.top(
                FamiliesEncoded.score(RowFormat.of(encoding)),
                metric,
                queries.rows(),
                rows(corpus),
                corpus.cols() / 2,
                k,
                ids,
                scores,
                (stream, selection, rows) -> {
                    long block = stream.borrow((long) queries.rows() * rows.count());
                    HalfKernels.score(stream, encoding, metric, at(queries), queries.rows(), rows, block);
                    selection.rankScores(stream, block, (int) rows.first(), rows.count());
                });
    }
}
