package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.api.Storage;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Operands;
import dev.himada.tools.workload.Workload;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;

/** A workload, and where its operands live. */
public record Cell(Workload work, Storage storage) {
    /** Returns the text that carries this cell to a JMH fork. */
    public String encode() {
        return String.join("/", work.operation(), work.type().name(), Text.shape(work.shape()), storage.name());
    }

    public static Cell decode(String text) {
        String[] parts = text.split("/", -1);
        List<Integer> shape =
                Arrays.stream(parts[2].split("x", -1)).map(Integer::valueOf).toList();
        return new Cell(new Workload(parts[0], ElementType.valueOf(parts[1]), shape), Storage.valueOf(parts[3]));
    }

    static String label(Storage storage) {
        return storage.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public Operands operands() {
        return Operands.of(work, storage);
    }

    public static EngineBuilder builder(int threads) {
        return AdaptiveEngine.builder().startupBudget(Duration.ZERO).threads(threads);
    }

    /** Starts an engine and tunes it for this cell. */
    public AdaptiveEngine tuned(EngineBuilder builder) {
        AdaptiveEngine engine = builder.start();
        engine.tune(work.family(), storage, work.sides());
        return engine;
    }

    public String selected(AdaptiveEngine engine) {
        return engine.selectedName(work.family(), storage, work.sides());
    }

    /** Fails unless a pinned engine runs its variant, since its times would otherwise be another variant's. */
    public void requireSelected(AdaptiveEngine engine, String variant) {
        if (!selected(engine).equals(variant)) {
            throw new IllegalStateException(
                    "the engine refuses the pin of " + variant + ", and runs " + selected(engine));
        }
    }

    @Override
    public String toString() {
        return work + " " + label(storage);
    }
}
