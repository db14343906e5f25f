package dev.himada.bench.grid;

import dev.himada.AdaptiveEngine;
import dev.himada.EngineBuilder;
import dev.himada.bench.peers.LuceneCalls;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.NarrowWorkload;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** The kinds of contender that the grid times in each cell. To add a kind, add a constant. */
public enum ContenderKind {
    /** The engine, free to choose. */
    ENGINE {
        @Override
        PreparedCall prepare(Cell cell, String name, int threads) {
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
        PreparedCall prepare(Cell cell, String name, int threads) {
            String family = cell.work().family();
            AdaptiveEngine engine = builder(threads).pin(family, name).start();
            PreparedCall call = tuned(cell, engine);
            requireSelected(engine, cell, name);
            // The engine drops a variant that fails during the run, and the times would then be another variant's.
            return new PreparedCall(call.body(), () -> {
                requireSelected(engine, cell, name);
                engine.close();
            });
        }
    },

    /** The engine, choosing among the variants that give the same bits everywhere. */
    DETERMINISTIC {
        @Override
        PreparedCall prepare(Cell cell, String name, int threads) {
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
        PreparedCall prepare(Cell cell, String name, int threads) {
            return new PreparedCall(LuceneCalls.of(cell.work()), () -> {});
        }
    },

    /** A loop over arrays, whatever the cell's storage. */
    PLAIN {
        @Override
        PreparedCall prepare(Cell cell, String name, int threads) {
            return new PreparedCall(cell.work().plainLoop(), () -> {});
        }
    };

    /** What JMH times, and how to free what it holds. */
    record PreparedCall(DoubleSupplier body, Runnable release) {}

    /** Returns the names of this kind's contenders in a cell, or none if it cannot run that cell. */
    List<String> names(Cell cell, AdaptiveEngine engine) {
        return List.of(name().toLowerCase(Locale.ROOT));
    }

    /** Sets up one of the {@link #names}, in the forked JVM that will time it. */
    abstract PreparedCall prepare(Cell cell, String name, int threads);

    public static EngineBuilder builder(int threads) {
        return AdaptiveEngine.builder().startupBudget(Duration.ZERO).threads(threads);
    }

    private static PreparedCall tuned(Cell cell, AdaptiveEngine engine) {
        engine.tune(cell.work().family(), cell.storage(), cell.work().sides());
        return new PreparedCall(call(engine, cell), engine::close);
    }

    /** Returns one call of the engine's public API, which gives the same result as the cell's plain loop. */
    public static DoubleSupplier call(AdaptiveEngine engine, Cell cell) {
        return switch (cell.work().type()) {
            case F32 ->
                NarrowWorkload.of(cell.work())
                        .map(narrow -> EngineNarrowCalls.of(engine, narrow, cell))
                        .orElseGet(() -> EngineCallsF32.of(engine, cell));
            case F64 -> EngineCallsF64.of(engine, cell);
            default -> EngineByteCalls.of(engine, cell);
        };
    }

    /** Returns a top-k on the operands of a scoring cell. */
    public static DoubleSupplier topK(AdaptiveEngine engine, Cell cell, int k) {
        return cell.work().type() == ElementType.F32
                ? EngineMatrixCallsF32.topK(engine, cell, k)
                : EngineMatrixCallsF64.topK(engine, cell, k);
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
