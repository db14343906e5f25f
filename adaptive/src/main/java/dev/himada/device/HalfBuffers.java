package dev.himada.device;

import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Metric;
import dev.himada.api.ResidentFloats;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Views;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.FamiliesF32;
import java.lang.ref.Reference;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Makes resident halves. Before the first in an encoding, the residence must give some known answers. */
final class HalfBuffers {

    private final ResidentCalls calls;

    private final Set<Encoding> verified = ConcurrentHashMap.newKeySet();

    HalfBuffers(ResidentCalls calls) {
        this.calls = calls;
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
            calls.copy(floats, halves);
            calls.score(FamiliesF32.score(Metric.SQUARED_DISTANCE, false), halves, halves, floats);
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
}
