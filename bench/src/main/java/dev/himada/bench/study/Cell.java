package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.time.Duration;

/** A workload, and where its operands live. */
public record Cell(Workload work, Storage storage) {

    public Operands operands() {
        return Operands.of(work, storage);
    }

    public static EngineBuilder builder(int threads) {
        return AdaptiveEngine.builder().startupBudget(Duration.ZERO).threads(threads);
    }

    /** Starts an engine and tunes it for this cell. */
    AdaptiveEngine tuned(EngineBuilder builder) {
        AdaptiveEngine engine = builder.start();
        engine.tune(work.family(), storage, work.sides());
        return engine;
    }

    String selected(AdaptiveEngine engine) {
        return engine.selectedName(work.family(), storage, work.sides());
    }

    /** Fails unless a pinned engine runs its variant, since its times would otherwise be another variant's. */
    void requireSelected(AdaptiveEngine engine, String variant) {
        if (!selected(engine).equals(variant)) {
            throw new IllegalStateException(
                    "the engine refuses the pin of " + variant + ", and runs " + selected(engine));
        }
    }
}
