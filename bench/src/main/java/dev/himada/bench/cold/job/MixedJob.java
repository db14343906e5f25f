package dev.himada.bench.cold.job;

import dev.himada.AdaptiveEngine;
import java.util.List;

/** Each step makes the next of a list of calls. */
@SuppressWarnings("NullAway.Init") // prepare() makes the views.
final class MixedJob implements ColdJob {
    private final List<CallSpec> calls;
    private final CallOperands.Data data;
    private CallOperands operands;

    MixedJob(List<CallSpec> calls) {
        this.calls = calls;
        data = new CallOperands.Data(calls);
    }

    @Override
    public void prepare() {
        operands = data.onHeap();
    }

    @Override
    public double step(AdaptiveEngine engine, long index) {
        return Math.abs(operands.run(engine, calls.get((int) (index % calls.size()))));
    }

    @Override
    public int period() {
        return calls.size();
    }
}
