package dev.himada;

import dev.himada.api.Device;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.call.ElementwiseCalls;
import dev.himada.call.MeteredKernel;
import dev.himada.call.ProductCalls;
import dev.himada.call.RoutineCalls;
import dev.himada.call.RowCalls;
import dev.himada.call.ScoringCalls;
import dev.himada.call.SolveCalls;
import dev.himada.call.VectorCalls;
import dev.himada.engine.EngineRuntime;
import dev.himada.internal.Sizing;
import dev.himada.trace.ThreadTrace;
import dev.himada.trace.Tracing;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Runs each numeric call on the fastest correct kernel for this machine, this size and this moment.
 *
 * {@snippet :
 * try (AdaptiveEngine engine = AdaptiveEngine.start()) {
 *     float dot = engine.compute(new float[] {1, 2, 3}, new float[] {4, 5, 6});
 * }
 * }
 *
 * <p>An engine is thread-safe and meant to live as long as the program. Calls start on the variant that the processor
 * and the shape predict. The engine races the others later, within a small budget, and calls never wait for a race. The kernels are listed by topic in its interfaces.
 */
public final class AdaptiveEngine
        implements AutoCloseable,
                FloatVectorKernels,
                DoubleVectorKernels,
                FloatElementwiseKernels,
                DoubleElementwiseKernels,
                FloatRowKernels,
                DoubleRowKernels,
                FloatProductKernels,
                DoubleProductKernels,
                FloatScoringKernels,
                DoubleScoringKernels,
                FloatAnalyticsKernels,
                DoubleAnalyticsKernels,
                ByteKernels {
    private static @Nullable AdaptiveEngine sharedEngine;

    final DispatchTable table;
    final VectorCalls vectors;
    final ElementwiseCalls elementwise;
    final RowCalls rows;
    final ProductCalls products;
    final ScoringCalls scoring;
    final RoutineCalls routines;
    final SolveCalls solves;

    private final EngineRuntime core;
    private final boolean shared;

    AdaptiveEngine(EngineRuntime core, boolean shared) {
        this.core = core;
        this.shared = shared;
        this.table = core.table();
        this.vectors = new VectorCalls(table);
        this.elementwise = new ElementwiseCalls(table);
        this.rows = new RowCalls(table);
        this.products = new ProductCalls(table);
        this.scoring = new ScoringCalls(table);
        this.routines = new RoutineCalls(table);
        this.solves = new SolveCalls(table, core.solves());
    }

    /**
     * Starts an engine with the settings of the system properties and the environment.
     *
     * @throws IllegalArgumentException if a setting has a bad value
     */
    public static AdaptiveEngine start() {
        return builder().start();
    }

    /** Returns a builder, whose settings override the system properties and the environment. */
    public static EngineBuilder builder() {
        return new EngineBuilder();
    }

    /**
     * Returns the process-wide engine, starting it on first use. Its {@link #close} leaves it running. Its threads end while it has
     * no calls, so it does not keep a class loader from being collected.
     */
    public static synchronized AdaptiveEngine shared() {
        if (sharedEngine == null) {
            sharedEngine = new AdaptiveEngine(builder().startCore(true), true);
        }
        return sharedEngine;
    }

    /**
     * Parses a formula, such as {@code y = where(x > 0, sqrt(x), 0); total = sum(y)}. Formulas that differ only in their names and
     * numbers are one family, and so share their tuning.
     *
     * @throws IllegalArgumentException with the place and the cause, if the text is not a formula
     */
    public Formula formula(String text) {
        return new Formula(core.formulas(), null, text);
    }

    /**
     * Parses a formula whose family is called after a name: {@code formula-adam.f32} for {@code adam} on floats.
     *
     * @param name up to 48 lower-case letters, digits and hyphens
     * @throws IllegalArgumentException if the name is not such a one, or the text is not a formula
     */
    public Formula formula(String name, String text) {
        if (!name.matches("[a-z0-9][a-z0-9-]{0,47}")) {
            throw new IllegalArgumentException(
                    "a formula's name is up to 48 lower-case letters, digits and hyphens, not '" + name + "'");
        }
        return new Formula(core.formulas(), name, text);
    }

    /** Runs {@code call} on the best variant of a family of your own, and times it now and then, as for any family. */
    public <K, R extends @Nullable Object> R call(CustomFamily<K> family, long size, Function<? super K, R> call) {
        MeteredKernel<Integer> metered = metered(family, size);
        long start = metered.begin();
        R result = call.apply(family.code.kernel(metered.kernel));
        metered.end(start, 1, 1, size);
        return result;
    }

    /** Returns the best variant of a family of your own. Ask for each call. Calls made this way cannot show drift. */
    public <K> K select(CustomFamily<K> family, long size) {
        return family.code.kernel(metered(family, size).kernel);
    }

    private MeteredKernel<Integer> metered(CustomFamily<?> family, long size) {
        return table.select(family.code.family, Storage.HEAP, Sizing.vectorBucket(size), 1, 1, size);
    }

    /**
     * Blocks until every bucket used so far is measured, with every back end loaded that could win it.
     *
     * @throws IllegalStateException if the engine is closed
     */
    public void tune() {
        core.tune();
    }

    /**
     * Blocks until one bucket is measured at this shape, so that a service can warm up before traffic.
     *
     * @param family such as {@code matmul.f32}, or {@code matmul} for the same
     * @param shape a length, rows and columns, or m, k and n; for a matrix, one size means a square
     * @throws IllegalArgumentException if there is no such family, or the shape does not fit it
     * @throws IllegalStateException if the engine is closed
     */
    public void tune(String family, Storage storage, long... shape) {
        core.tune(family, storage, shape);
    }

    /** Returns the variant that a call on arrays runs now. For a matrix, the size is the side of a square. */
    public String selectedName(String family, long size) {
        return selectedName(family, Storage.HEAP, size);
    }

    /** Returns the variant that a call runs now. The arguments are those of {@link #tune(String, Storage, long...)}. */
    public String selectedName(String family, Storage storage, long... shape) {
        return explain(family, storage, shape).selected();
    }

    /** Returns what is known of a bucket now, without measuring it. */
    public Explanation explain(String family, Storage storage, long... shape) {
        return core.explain(family, storage, shape);
    }

    /** Returns what is known of the calls of a family on resident buffers, such as {@code matmul.f32}, at a shape. This opens the device. */
    public Explanation explainResident(String family, long... shape) {
        return core.explainResident(family, shape);
    }

    /** Returns the names of the families. */
    public List<String> families() {
        return core.families();
    }

    /** Returns the names of a family's variants, loading the back ends if need be. */
    public List<String> variants(String family) {
        return core.variants(family);
    }

    /** Returns the state of each back end, loading them if need be. */
    public List<BackendStatus> backends() {
        return core.backends();
    }

    /** Returns where resident buffers live and batches run: a GPU, which this starts if need be, or else the CPU. */
    public Device device() {
        return core.device();
    }

    /** Returns what the engine runs and what it has done. This loads nothing, and works after {@link #close} too. */
    public Snapshot snapshot() {
        return core.snapshot();
    }

    /** Sets the totals of later snapshots to zero, and forgets the decisions so far. The choices stay. */
    public void resetSnapshot() {
        core.resetSnapshot();
    }

    /**
     * Names the work that this thread does until the result is closed, for a Flight Recorder trace. Operations nest.
     * While nothing is recorded this does nothing and allocates nothing.
     *
     * {@snippet :
     * try (var span = engine.span("encode")) {
     *     engine.matmul(tokens, weights, hidden, m, k, n);
     * }
     * }
     */
    public Operation span(String name) {
        Objects.requireNonNull(name, "name");
        return Tracing.recording() ? ThreadTrace.current().open(name) : Tracing.UNTRACED;
    }

    /** Suspends background tuning and adaptation. Calls keep their variants, and {@link #tune()} still works. */
    public void pause() {
        core.pause(true);
    }

    /** Ends a {@link #pause}. */
    public void resume() {
        core.pause(false);
    }

    /** Calls a listener on the adaptation thread for each change of variant. It should be quick, and may throw. */
    public void addListener(Consumer<? super AdaptationEvent> listener) {
        core.listeners().add(Objects.requireNonNull(listener, "listener"));
    }

    /** Stops calling a listener. */
    public void removeListener(Consumer<? super AdaptationEvent> listener) {
        core.listeners().remove(listener);
    }

    /** Stops the engine's threads. Calls go on working, on the variants last chosen. Closing again does nothing. */
    @Override
    public void close() {
        if (!shared) {
            core.close();
        }
    }
}
