package dev.himada.ops.topk;

import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.ScoreKernel;
import java.util.function.Function;

/** Scores on a GPU, and on the CPU if that fails. Scores are never an input, so the whole call can be done again. */
record FallbackKernel(ScoreKernel gpu, Function<DeviceFailure, ScoreKernel> cpu) implements ScoreKernel {
    @Override
    public void score(
            Memory queries, long offset, long stride, int count, Corpus corpus, Memory out, long at, long row) {
        try {
            gpu.score(queries, offset, stride, count, corpus, out, at, row);
        } catch (DeviceFailure e) {
            cpu.apply(e).score(queries, offset, stride, count, corpus, out, at, row);
        }
    }

    @Override
    public int top(
            Memory queries, long offset, long stride, int count, Corpus corpus, int k, int[] ids, Object scores) {
        try {
            return gpu.top(queries, offset, stride, count, corpus, k, ids, scores);
        } catch (DeviceFailure e) {
            return cpu.apply(e).top(queries, offset, stride, count, corpus, k, ids, scores);
        }
    }
}
