package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.BatchOutcome;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.call.AttentionCalls;
import dev.himada.call.DispatchTable;
import dev.himada.call.ElementwiseCalls;
import dev.himada.call.FormulaCalls;
import dev.himada.call.ProductCalls;
import dev.himada.call.RoutineCalls;
import dev.himada.call.RowCalls;
import dev.himada.call.ScoringCalls;
import dev.himada.call.VectorCalls;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.DeviceObserver;
import dev.himada.internal.device.Region;
import dev.himada.internal.jdk21.UncountedMemory;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.analytics.Block;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import dev.himada.ops.topk.ScoreFamily;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.BitSet;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Resident buffers with no GPU: native memory, on which operations are the engine's ordinary calls. */
public final class HostResidence implements Residence {
    private static final long IDLE_BYTES = 256 << 20;

    /** The arena is shared so that any thread may use and free it. */
    private record Allocation(Arena arena, MemorySegment segment) {}

    private record Held(BufferPool.Lease<Allocation> lease, Memory memory) {}

    private final DispatchTable table;
    private final Workers workers;
    private final BufferPool<Allocation> pool;
    private final VectorCalls vectors;
    private final ElementwiseCalls elementwise;
    private final RowCalls rows;
    private final ProductCalls products;
    private final ScoringCalls scoring;
    private final RoutineCalls routines;
    private final AttentionCalls attention;

    public HostResidence(DispatchTable table, Workers workers, long memoryLimit, DeviceObserver observer) {
        this.table = table;
        this.workers = workers;
        this.pool =
                new BufferPool<>(HostResidence::block, block -> block.arena.close(), memoryLimit, IDLE_BYTES, observer);
        this.vectors = new VectorCalls(table);
        this.elementwise = new ElementwiseCalls(table);
        this.rows = new RowCalls(table);
        this.products = new ProductCalls(table);
        this.scoring = new ScoringCalls(table);
        this.routines = new RoutineCalls(table);
        this.attention = new AttentionCalls(table);
    }

    private static Allocation block(long bytes) {
        Arena arena = Arena.ofShared();
        try {
            return new Allocation(arena, UncountedMemory.allocate(arena, bytes));
        } catch (OutOfMemoryError e) {
            arena.close();
            throw new DeviceFailure(DeviceFailure.Kind.OUT_OF_MEMORY, "the host has no " + bytes + " bytes to spare");
        }
    }

    private static Held held(Buffer buffer) {
        return (Held) buffer.memory();
    }

    private static MemoryView vector(Buffer buffer) {
        return Views.vector(held(buffer).memory, (long) buffer.rows() * buffer.cols());
    }

    static MatrixView matrix(Buffer buffer) {
        return Views.matrix(vector(buffer), buffer.rows(), buffer.cols());
    }

    static MemorySegment segment(Buffer buffer) {
        return held(buffer).memory.segment.asSlice(0, buffer.bytes());
    }

    private static Block strided(Buffer buffer) {
        return new Block(held(buffer).memory, buffer.offset(), buffer.stride(), buffer.rows(), buffer.cols());
    }

    @Override
    public String name() {
        return "cpu";
    }

    @Override
    public Buffer allocate(Element element, int rows, int cols) {
        long bytes = Buffer.bytes(element, rows, cols);
        BufferPool.Lease<Allocation> lease = pool.take(bytes);
        return new Buffer(
                new Held(lease, Memory.of(lease.memory().segment.asSlice(0, bytes), element)), element, rows, cols);
    }

    @Override
    public void release(Buffer buffer) {
        pool.give(held(buffer).lease);
    }

    @Override
    public void clear(Buffer buffer) {
        segment(buffer).fill((byte) 0);
    }

    @Override
    public void copy(Buffer from, Buffer to) {
        if (from.halves() != null) {
            HostHalves.widen(from, to);
        } else if (to.halves() != null) {
            HostHalves.narrow(from, to);
        } else if (!from.isDense() || !to.isDense()) {
            Element element = from.element();
            for (int row = 0; row < from.rows(); row++) {
                MemorySegment.copy(
                        held(from).memory.segment,
                        element.bytes(strided(from).at(row, 0)),
                        held(to).memory.segment,
                        element.bytes(strided(to).at(row, 0)),
                        element.bytes(from.cols()));
            }
        } else {
            write(Region.vector(Views.memory(vector(from)), from.element(), 0, from.length()), to);
        }
    }

    @Override
    public void write(Region from, Buffer to) {
        from.copyTo(segment(to), 0, workers);
    }

    @Override
    public void read(Buffer from, Region to) {
        to.copyFrom(segment(from), 0, workers);
    }

    @Override
    public void map(Family<Elementwise<Object>> family, Buffer a, Buffer b, Buffer out, double p, double q) {
        elementwise.map(family, vector(a), vector(b), vector(out), p, q);
    }

    @Override
    public double reduce(Family<Reduction<Object>> family, Buffer a, Buffer b) {
        return vectors.reduce(family, vector(a), vector(b));
    }

    @Override
    public long find(Family<Search<Object>> family, Buffer a) {
        return vectors.locate(family, vector(a));
    }

    @Override
    public void byRow(
            Family<Rowwise<Object>> family,
            Buffer in,
            Buffer out,
            @Nullable Buffer gain,
            @Nullable Buffer shift,
            double epsilon) {
        rows.byRow(
                family,
                matrix(in),
                matrix(out),
                gain == null ? null : vector(gain),
                shift == null ? null : vector(shift),
                epsilon);
    }

    @Override
    public void gather(Buffer in, int[] ids, Buffer out) {
        routines.gather(in.element(), matrix(in), ids, matrix(out));
    }

    @Override
    public void attend(
            Family<Attention> family,
            Buffer q,
            Buffer k,
            Buffer v,
            Attention.Sequences sequences,
            double scale,
            Buffer out) {
        attention.run(
                family,
                Views.storage(held(q).memory.traits),
                new AttentionCalls.Size(q.rows(), q.cols()),
                sequences,
                kernel -> kernel.attend(strided(q), strided(k), strided(v), sequences, scale, strided(out)));
    }

    @Override
    public void run(FormulaFamily family, FormulaCall call) {
        int traits = 0;
        for (FormulaCall.Argument argument : call.arguments) {
            if (argument.base instanceof Buffer buffer) {
                argument.base = held(buffer).memory;
                traits |= held(buffer).memory.traits;
            }
        }
        FormulaCalls.run(table, family, Views.storage(traits), call);
    }

    @Override
    public void gemv(Family<Gemv<Object>> family, Buffer matrix, Buffer x, Buffer y) {
        var matmul = switch (family.element()) {
            case F32 -> FamiliesF32.MATMUL;
            case F64 -> FamiliesF64.MATMUL;
            case I8 -> throw new IllegalArgumentException(family + " has no matrix product");
        };
        products.gemv(family, matmul, 1, matrix(matrix), vector(x), 0, vector(y));
    }

    @Override
    public void matmul(Family<Matmul<Object>> family, Gemm<Buffer> gemm, @Nullable String variant) {
        MemoryView bias = gemm.bias == null ? null : vector(gemm.bias);
        try (Widened a = new Widened(gemm.a);
                Widened b = new Widened((Buffer) gemm.b);
                Widened c = new Widened(gemm.c)) {
            products.general(family, gemm.alpha, a.floats, b.floats, gemm.beta, c.floats, bias, gemm.activation);
            if (c.copy != null) {
                HostHalves.narrow(c.copy, gemm.c);
            }
        }
    }

    @Override
    public void score(ScoreFamily family, Buffer queries, Buffer corpus, Buffer scores) {
        try (Widened wide = new Widened(queries)) {
            scoring.score(family, wide.floats, corpus(corpus), matrix(scores));
        }
    }

    @Override
    public int top(
            ScoreFamily family,
            Buffer queries,
            Buffer corpus,
            @Nullable BitSet filter,
            int k,
            int[] ids,
            Object scores,
            @Nullable String variant) {
        try (Widened wide = new Widened(queries)) {
            return scoring.top(
                    family,
                    wide.floats,
                    filter == null ? corpus(corpus) : corpus(corpus).withFilter(filter),
                    k,
                    ids,
                    scores,
                    ids.length);
        }
    }

    private static CorpusView corpus(Buffer rows) {
        return rows.halves() == null ? CorpusView.of(matrix(rows), false) : HostHalves.corpus(rows);
    }

    /** The values of a buffer as the ordinary calls take them. Halves are copied to f32 for as long as this is open. */
    private final class Widened implements AutoCloseable {
        final MatrixView floats;
        private final @Nullable Buffer copy;

        Widened(Buffer buffer) {
            copy = buffer.halves() == null ? null : allocate(Element.F32, buffer.rows(), buffer.width());
            if (copy != null) {
                HostHalves.widen(buffer, copy);
            }
            floats = matrix(copy == null ? buffer : copy);
        }

        @Override
        public void close() {
            if (copy != null) {
                release(copy);
            }
        }
    }

    @Override
    public void synchronize() {}

    @Override
    public int lanes() {
        return workers.threads();
    }

    /** A batch works where its operands are, and allocates nothing. */
    @Override
    public long freeBytes() {
        return Long.MAX_VALUE;
    }

    @Override
    public void run(List<Product> batch, int inFlight, BatchStatistics statistics) {
        boolean confined = batch.stream()
                .flatMap(product -> Stream.of(product.a(), product.b(), product.c()))
                .anyMatch(operand -> Views.memory(operand).confined);
        AtomicInteger running = new AtomicInteger();
        workers.limitedTo(confined ? 1 : inFlight).run(batch.size(), 1, 1, (index, end) -> {
            Product product = batch.get((int) index);
            statistics.inFlight(running.incrementAndGet());
            long start = System.nanoTime();
            products.general(product.family(), 1, product.a(), product.b(), 0, product.c(), null, Activation.NONE);
            statistics.add(BatchOutcome.Stage.KERNEL, 0, System.nanoTime() - start, 0);
            running.decrementAndGet();
        });
    }

    /** Frees every buffer. */
    public void close() {
        pool.drain();
    }
}
