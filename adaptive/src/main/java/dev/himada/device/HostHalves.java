package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.Metric;
import dev.himada.call.ScoringCalls;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Rounding;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.device.HalfResidence;
import dev.himada.ops.device.Residence;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resident halves with no GPU. The factors of a product are widened, and a corpus is scored as it is. */
record HostHalves(HostResidence host, ScoringCalls scoring) implements HalfResidence {

    private static Memory memory(Residence.Buffer buffer) {
        return Views.memory(HostResidence.matrix(buffer));
    }

    private static CorpusView corpus(Encoding encoding, Residence.Buffer halves) {
        Bytes data = Bytes.of(memory(halves).segment);
        int cols = halves.cols() / 2;
        return Views.of(FloatCorpus.of(
                encoding == Encoding.F16
                        ? EncodedMatrix.ofF16(data, halves.rows(), cols)
                        : EncodedMatrix.ofBf16(data, halves.rows(), cols)));
    }

    @Override
    public void narrow(Encoding encoding, Residence.Buffer floats, Residence.Buffer halves) {
        MemorySegment from = memory(floats).segment;
        MemorySegment to = memory(halves).segment;
        for (long i = 0; i < floats.length(); i++) {
            float x = from.getAtIndex(ValueLayout.JAVA_FLOAT, i);
            to.setAtIndex(
                    ValueLayout.JAVA_SHORT, i, encoding == Encoding.F16 ? Float.floatToFloat16(x) : Rounding.toBf16(x));
        }
    }

    @Override
    public void widen(Encoding encoding, Residence.Buffer halves, Residence.Buffer floats) {
        MemorySegment from = memory(halves).segment;
        MemorySegment to = memory(floats).segment;
        for (long i = 0; i < floats.length(); i++) {
            short half = from.getAtIndex(ValueLayout.JAVA_SHORT, i);
            to.setAtIndex(
                    ValueLayout.JAVA_FLOAT,
                    i,
                    encoding == Encoding.F16 ? Float.float16ToFloat(half) : Float.intBitsToFloat(half << Short.SIZE));
        }
    }

    private <T> T withWidened(Encoding encoding, Residence.Buffer halves, Function<Residence.Buffer, T> work) {
        Residence.Buffer floats = host.allocate(Element.F32, halves.rows(), halves.cols() / 2);
        try {
            widen(encoding, halves, floats);
            return work.apply(floats);
        } finally {
            host.release(floats);
        }
    }

    @Override
    public void matmul(
            Encoding encoding,
            Residence.Buffer a,
            Residence.Buffer b,
            Residence.Buffer c,
            Residence.@Nullable Buffer bias,
            Activation activation) {
        withWidened(
                encoding,
                a,
                left -> withWidened(encoding, b, right -> {
                    host.matmul(FamiliesF32.matmul(activation), 1, left, right, 0, c, bias, activation);
                    return c;
                }));
    }

    @Override
    public void score(
            Encoding encoding,
            Metric metric,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            Residence.Buffer scores) {
        withWidened(encoding, queries, floats -> {
            scoring.score(
                    FamiliesF32.score(metric, false),
                    HostResidence.matrix(floats),
                    corpus(encoding, corpus),
                    HostResidence.matrix(scores));
            return scores;
        });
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
        return withWidened(
                encoding,
                queries,
                floats -> scoring.top(
                        FamiliesF32.score(metric, false),
                        HostResidence.matrix(floats),
                        corpus(encoding, corpus),
                        k,
                        ids,
                        scores,
                        scores.length));
    }
}
