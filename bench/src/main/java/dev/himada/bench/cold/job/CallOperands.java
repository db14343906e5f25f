package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatMatrix;
import dev.himada.api.Floats;
import dev.himada.api.Metric;
import dev.himada.bench.cold.job.CallSpec.Family;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;

/** Two inputs and an output, long enough for any call of a list. Each call uses their first elements. */
public final class CallOperands {
    private static final int BEST = 10;

    private final Floats a;
    private final Floats b;
    private final Floats out;

    private CallOperands(Floats a, Floats b, Floats out) {
        this.a = a;
        this.b = b;
        this.out = out;
    }

    /** Makes a call, and returns one of its results. */
    public double run(AdaptiveEngine engine, CallSpec call) {
        int m = call.m();
        int k = call.k();
        int n = call.n();
        return switch (call.family()) {
            case DOT -> engine.dot(a.slice(0, k), b.slice(0, k));
            case SUM -> engine.sum(a.slice(0, k));
            case ARGMAX -> a.get(engine.argmax(a.slice(0, k)));
            case ADD -> {
                engine.add(a.slice(0, k), b.slice(0, k), out.slice(0, k));
                yield out.get(0);
            }
            case EXP -> {
                engine.exp(a.slice(0, k), out.slice(0, k));
                yield out.get(0);
            }
            case SOFTMAX -> {
                engine.softmax(matrix(a, m, k), matrix(out, m, k));
                yield out.get(0);
            }
            case LAYER_NORM -> {
                engine.layerNorm(matrix(a, m, k), b.slice(0, k), b.slice(0, k), 1e-5f, matrix(out, m, k));
                yield out.get(0);
            }
            case GEMV -> {
                engine.gemv(matrix(a, m, k), b.slice(0, k), out.slice(0, m));
                yield out.get(0);
            }
            case MATMUL -> {
                engine.matmul(matrix(a, m, k), matrix(b, k, n), matrix(out, m, n));
                yield out.get(0);
            }
            case TOP_K -> {
                int[] ids = new int[m * BEST];
                float[] scores = new float[m * BEST];
                engine.topK(Metric.DOT, matrix(a, m, k), FloatCorpus.of(matrix(b, n, k)), BEST, ids, scores);
                yield scores[0];
            }
        };
    }

    private static FloatMatrix matrix(Floats values, int rows, int cols) {
        return FloatMatrix.of(values.slice(0, (long) rows * cols), rows, cols);
    }

    /** The arrays behind the operands, which are made without the library. */
    public static final class Data {
        private final float[] a;
        private final float[] b;
        private final float[] out;

        public Data(List<CallSpec> calls) {
            int aLength = 0;
            int bLength = 0;
            int outLength = 0;
            for (CallSpec call : calls) {
                aLength = Math.max(aLength, call.m() * call.k());
                bLength = Math.max(bLength, call.k() * call.n());
                outLength = Math.max(outLength, call.m() * (call.family() == Family.MATMUL ? call.n() : call.k()));
            }
            RandomInputs inputs = new RandomInputs();
            a = inputs.uniform(aLength, 1);
            b = inputs.uniform(bLength, 1);
            out = new float[outLength];
        }

        public CallOperands onHeap() {
            return new CallOperands(Floats.of(a), Floats.of(b), Floats.of(out));
        }

        public CallOperands offHeap() {
            return new CallOperands(copy(a), copy(b), copy(out));
        }

        private static Floats copy(float[] values) {
            MemorySegment heap = MemorySegment.ofArray(values);
            return Floats.of(Arena.global().allocate(heap.byteSize(), 64).copyFrom(heap));
        }
    }
}
