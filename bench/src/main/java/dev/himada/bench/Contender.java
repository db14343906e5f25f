package dev.himada.bench;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** The kinds of thing that are timed on a cell. A new kind is one more constant. */
enum Contender {
    /** The engine, free to choose. */
    ENGINE {
        @Override
        Call prepare(Cell cell, String name, int threads) {
            return tuned(cell, builder(threads).start());
        }
    },

    /** The engine pinned to one variant, so that both pay the same for dispatch. */
    VARIANT {
        @Override
        List<String> names(Cell cell, AdaptiveEngine engine) {
            return engine.variants(cell.work().family());
        }

        @Override
        Call prepare(Cell cell, String name, int threads) {
            String family = cell.work().family();
            AdaptiveEngine engine = builder(threads).pin(family, name).start();
            Call call = tuned(cell, engine);
            requireSelected(engine, cell, name);
            // A quarantine during the run would otherwise leave another variant's times under this name.
            return new Call(call.body(), () -> {
                requireSelected(engine, cell, name);
                engine.close();
            });
        }
    },

    /** The engine, choosing among the variants that give the same bits everywhere. */
    DETERMINISTIC {
        @Override
        Call prepare(Cell cell, String name, int threads) {
            return tuned(cell, builder(threads).deterministic(true).start());
        }
    },

    /** Lucene's dot product over arrays, whatever the cell's storage. */
    LUCENE {
        @Override
        List<String> names(Cell cell, AdaptiveEngine engine) {
            return LuceneCalls.offers(cell.work()) ? super.names(cell, engine) : List.of();
        }

        @Override
        Call prepare(Cell cell, String name, int threads) {
            return new Call(LuceneCalls.of(cell.work()), () -> {});
        }
    },

    /** A loop over arrays, whatever the cell's storage. */
    PLAIN {
        @Override
        Call prepare(Cell cell, String name, int threads) {
            return new Call(cell.work().plainLoop(), () -> {});
        }
    };

    /** What JMH times, and how to free what it holds. */
    record Call(DoubleSupplier body, Runnable release) {}

    /** Returns the names under which this kind enters a cell. */
    List<String> names(Cell cell, AdaptiveEngine engine) {
        return List.of(name().toLowerCase(Locale.ROOT));
    }

    /** Sets up one of the {@link #names}, in the forked JVM that will time it. */
    abstract Call prepare(Cell cell, String name, int threads);

    static EngineBuilder builder(int threads) {
        return AdaptiveEngine.builder().startupBudget(Duration.ZERO).threads(threads);
    }

    private static Call tuned(Cell cell, AdaptiveEngine engine) {
        engine.tune(cell.work().family(), cell.storage(), cell.work().sides());
        return new Call(call(engine, cell), engine::close);
    }

    /** Returns one call of the engine's public API, which yields what the plain loop does. */
    static DoubleSupplier call(AdaptiveEngine engine, Cell cell) {
        return switch (cell.work().type()) {
            case F32 -> EngineCallsF32.of(engine, cell);
            case F64 -> EngineCallsF64.of(engine, cell);
            default -> EngineByteCalls.of(engine, cell);
        };
    }

    private static void requireSelected(AdaptiveEngine engine, Cell cell, String name) {
        String selected = engine.selectedName(
                cell.work().family(), cell.storage(), cell.work().sides());
        if (!selected.equals(name)) {
            engine.close();
            throw new IllegalStateException("the engine refuses the pin, and runs " + selected);
        }
    }
}
