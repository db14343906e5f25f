package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.Arguments;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Views;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.device.HalfResidence;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Checks the operations on resident halves. Before the first one in an encoding, the residence must give some known answers. */
final class HalfCalls {

    private final ResidentCalls calls;
    private final HalfResidence residence;
    private final Set<Encoding> verified = ConcurrentHashMap.newKeySet();

    HalfCalls(ResidentCalls calls, HalfResidence residence) {
        this.calls = calls;
        this.residence = residence;
    }

    ResidentHalves zeros(int rows, int cols, Encoding encoding) {
        if (encoding != Encoding.F16 && encoding != Encoding.BF16) {
            throw new IllegalArgumentException("a resident buffer is F16 or BF16, not " + encoding);
        }
        RowFormat.of(encoding).check(rows, cols);
        verify(encoding);
        return unverified(rows, cols, encoding);
    }

    private ResidentHalves unverified(int rows, int cols, Encoding encoding) {
        return new HalfHandle(calls, calls.zeros(Element.I8, rows, 2 * cols), encoding);
    }

    ResidentHalves upload(EncodedMatrix values) {
        CorpusView view = Views.of(FloatCorpus.of(values));
        RowFormat format = Objects.requireNonNull(view.corpus().encoded()).format();
        if (format != RowFormat.F16 && format != RowFormat.BF16) {
            throw new IllegalArgumentException("a resident buffer is F16 or BF16, not " + format);
        }
        Encoding encoding = Encoding.valueOf(format.name());
        verify(encoding);
        try {
            return new HalfHandle(calls, calls.upload(Element.I8, view.matrix()), encoding);
        } finally {
            Reference.reachabilityFence(view);
        }
    }

    /** Scores small integers, whose sums are exact, at a size that the tensor cores take. */
    private void verify(Encoding encoding) {
        if (verified.contains(encoding)) {
            return;
        }
        int side = 32;
        float[] values = new float[side * side];
        for (int i = 0; i < values.length; i++) {
            values[i] = i * i % 23 - 11;
        }
        try (ResidentFloats floats =
                        new FloatHandle(calls, calls.upload(Element.F32, FloatMatrix.of(values, side, side)));
                ResidentHalves halves = unverified(side, side, encoding)) {
            narrow(floats, halves);
            score(Metric.SQUARED_DISTANCE, halves, halves, floats);
            float[] actual = floats.toArray();
            for (int at = 0; at < actual.length; at++) {
                float expected = 0;
                for (int p = 0; p < side; p++) {
                    float difference = values[at / side * side + p] - values[at % side * side + p];
                    expected += difference * difference;
                }
                if (actual[at] != expected) {
                    throw new DeviceFailure(
                            DeviceFailure.Kind.DEVICE_ERROR,
                            calls.name() + " gave " + actual[at] + " instead of " + expected + " on " + encoding);
                }
            }
        }
        verified.add(encoding);
    }

    void narrow(ResidentFloats from, ResidentHalves to) {
        Arguments.sameLength("from", from.length(), "to", to.length());
        calls.run(use -> residence.narrow(to.encoding(), use.open("from", from), use.open("to", to)));
    }

    void widen(ResidentHalves from, ResidentFloats to) {
        Arguments.sameLength("from", from.length(), "to", to.length());
        calls.run(use -> residence.widen(from.encoding(), use.open("from", from), use.open("to", to)));
    }

    void matmul(
            ResidentHalves a,
            ResidentHalves b,
            ResidentFloats c,
            @Nullable ResidentFloats bias,
            Activation activation) {
        ResidentCalls.checkProduct(a, b, c, bias);
        Encoding encoding = common("a", a, "b", b);
        calls.run(use -> residence.matmul(
                encoding,
                use.open("a", a),
                use.open("b", b),
                use.open("c", c),
                bias == null ? null : use.open("bias", bias),
                activation));
    }

    void score(Metric metric, ResidentHalves queries, ResidentHalves corpus, ResidentFloats scores) {
        ResidentCalls.checkScores(queries, corpus, scores);
        Encoding encoding = common("queries", queries, "the corpus", corpus);
        calls.run(use -> residence.score(
                encoding,
                metric,
                use.open("queries", queries),
                use.open("corpus", corpus),
                use.open("scores", scores)));
    }

    int top(Metric metric, ResidentHalves queries, ResidentHalves corpus, int k, int[] ids, float[] scores) {
        ResidentCalls.checkTop(queries, corpus, k, ids.length, scores.length);
        Encoding encoding = common("queries", queries, "the corpus", corpus);
        return calls.compute(use -> residence.top(
                encoding, metric, use.open("queries", queries), use.open("corpus", corpus), k, ids, scores));
    }

    private static Encoding common(String first, ResidentHalves a, String second, ResidentHalves b) {
        if (a.encoding() != b.encoding()) {
            throw new IllegalArgumentException(
                    first + " is " + a.encoding() + " but " + second + " is " + b.encoding());
        }
        return a.encoding();
    }
}
