package dev.himada.bench.cold;

import dev.himada.AdaptiveEngine;
import java.util.List;

/** Each step makes the next of a list of calls. */
@SuppressWarnings("NullAway.Init") // prepare() makes the views.
final class MixedJob implements Job {
    private final List<Call> calls;
    private final Operands.Data data;
    private Operands operands;

    MixedJob(List<Call> calls) {
        this.calls = calls;
        data = new Operands.Data(calls);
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
