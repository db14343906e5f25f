package dev.himada.kernels.gpu.offload;

import dev.himada.api.Encoding;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.device.BatchStatistics;
import dev.himada.internal.device.BufferPool;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.RowFormat;
import dev.himada.kernels.gpu.stream.FormulaKernels;
import dev.himada.kernels.gpu.stream.GpuContext;
import dev.himada.kernels.gpu.stream.GpuKernels;
import dev.himada.kernels.gpu.stream.GpuStream;
import dev.himada.kernels.gpu.stream.HalfKernels;
import dev.himada.kernels.gpu.stream.RowKernels;
import dev.himada.kernels.gpu.stream.Strided;
import dev.himada.ops.FamiliesEncoded;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.map.MapOperation;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.routine.RoutineOp;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import dev.himada.ops.topk.ScoreFamily;
import java.util.BitSet;
import java.util.Comparator;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Resident buffers on a GPU. Their operations queue on one stream, and wait only when they have a result to give. */
final class GpuResidence implements Residence {
    /** A stream with more commands than this is waited for, because each command holds events and scratch memory. */
    private static final int LONGEST_BACKLOG = 256;

    private static final int BATCH_STREAMS = 8;

    private final GpuContext gpu;
    private final ResidentSearch search;

    /** A failure of queued work that has not been thrown yet. The next operation throws it. */
    private @Nullable DeviceFailure deferredFailure;

    GpuResidence(GpuContext gpu) {
        this.gpu = gpu;
        this.search = new ResidentSearch(gpu);
    }

    @Override
    public String name() {
        return gpu.driver.hardware().name();
    }

    @SuppressWarnings("unchecked") // allocate() made it.
    private static BufferPool.Lease<Long> lease(Buffer buffer) {
        return (BufferPool.Lease<Long>) buffer.memory();
    }

    static long at(@Nullable Buffer buffer) {
        return buffer == null ? 0 : lease(buffer).memory();
    }

    /** Returns the memory of a buffer that is about to be written. */
    private long to(Buffer buffer) {
        search.forget(buffer);
        return at(buffer);
    }

    private static Strided strided(Buffer buffer) {
        return new Strided(at(buffer), buffer.offset(), buffer.stride(), 1);
    }

    private Strided stridedTo(Buffer buffer) {
        search.forget(buffer);
        return strided(buffer);
    }

    private <T> T on(String family, Element element, Function<GpuStream, T> work) {
        return gpu.exclusively(() -> {
            DeviceFailure earlier = deferredFailure;
            deferredFailure = null;
            if (earlier != null) {
                throw earlier;
            }
            GpuStream stream = gpu.stream(0).forFamily(family, element);
            try {
                if (stream.backlog() > LONGEST_BACKLOG) {
                    stream.finish();
                }
                stream.recycle();
                return work.apply(stream);
            } catch (RuntimeException | Error e) {
                if (!(e instanceof DeviceFailure failure) || failure.outOfMemory()) {
                    finishEarlier(stream);
                }
                stream.abandon();
                throw e;
            }
        });
    }

    /** Waits for the operations before a failed one, so that they are counted and their own failure is not lost. */
    private void finishEarlier(GpuStream stream) {
        try {
            stream.settle();
        } catch (DeviceFailure e) {
            deferredFailure = e;
        }
    }

    private void queue(String family, Element element, Consumer<GpuStream> work) {
        on(family, element, stream -> {
            work.accept(stream);
            return stream;
        });
    }

    private void queue(Family<?> family, Consumer<GpuStream> work) {
        queue(family.name(), family.element(), work);
    }

    @Override
    public Buffer allocate(Element element, int rows, int cols) {
        long bytes = Buffer.bytes(element, rows, cols);
        return new Buffer(gpu.exclusively(() -> gpu.take(bytes)), element, rows, cols);
    }

    @Override
    public void release(Buffer buffer) {
        try {
            gpu.exclusively(() -> {
                try {
                    // The pool may hand the memory to another stream.
                    synchronize();
                } catch (DeviceFailure e) {
                    deferredFailure = e;
                }
                search.forget(buffer);
                gpu.buffers.give(lease(buffer));
                return buffer;
            });
        } catch (DeviceFailure e) {
            // Closing the device has freed it.
        }
    }

    @Override
    public void clear(Buffer buffer) {
        if (buffer.bytes() > 0) {
            queue("resident", buffer.element(), stream -> stream.clear(to(buffer), buffer.bytes()));
        }
    }

    @Override
    public void copy(Buffer from, Buffer to) {
        Encoding wide = from.halves();
        Encoding narrow = to.halves();
        if (wide != null) {
            queue("resident", Element.F32, stream -> HalfKernels.widen(stream, wide, at(from), 0, to(to), to.length()));
        } else if (narrow != null) {
            queue("resident", Element.F32, stream -> HalfKernels.narrow(stream, narrow, at(from), to(to), to.length()));
        } else if (!from.isDense() || !to.isDense()) {
            queue(
                    "resident",
                    from.element(),
                    stream -> RowKernels.copy(stream, strided(from), null, stridedTo(to), to.rows(), to.cols()));
        } else if (from.bytes() > 0 && at(from) != at(to)) {
            queue(
                    "resident",
                    from.element(),
                    stream -> stream.launchVendor(
                            "copy", handle -> gpu.driver.copy(handle, at(from), to(to), from.bytes())));
        }
    }

    @Override
    public void write(Region from, Buffer to) {
        queue("resident", to.element(), stream -> stream.upload(from, to(to)));
    }

    @Override
    public void read(Buffer from, Region to) {
        queue("resident", from.element(), stream -> {
            for (long start = 0; start < from.bytes(); start += GpuContext.PIECE_BYTES) {
                long offset = start;
                long bytes = Math.min(GpuContext.PIECE_BYTES, from.bytes() - start);
                stream.download(at(from), offset, bytes, pinned -> to.copyFrom(pinned, offset, gpu.workers));
                stream.finish();
            }
        });
    }

    @Override
    public void map(Family<Elementwise<Object>> family, Buffer a, Buffer b, Buffer out, double p, double q) {
        MapOperation op = (MapOperation) SupportedFamilies.operation(family);
        queue(family, stream -> GpuKernels.map(stream, op, at(a), at(b), to(out), a.length(), p, q));
    }

    @Override
    public double reduce(Family<Reduction<Object>> family, Buffer a, Buffer b) {
        Reduction.Op op = (Reduction.Op) SupportedFamilies.operation(family);
        DoubleSummaryStatistics parts = new DoubleSummaryStatistics();
        queue(family, stream -> {
            GpuKernels.fold(stream, op, at(a), at(b), a.length(), parts);
            stream.finish();
        });
        return family.element().round(GpuKernels.join(op, parts));
    }

    @Override
    public long find(Family<Search<Object>> family, Buffer a) {
        ExtremeSearch extreme = new ExtremeSearch((Search.Op) SupportedFamilies.operation(family));
        queue(family, stream -> {
            extreme.search(stream, at(a), 0, a.length());
            stream.finish();
        });
        return extreme.position();
    }

    @Override
    public void byRow(
            Family<Rowwise<Object>> family,
            Buffer in,
            Buffer out,
            @Nullable Buffer gain,
            @Nullable Buffer shift,
            double epsilon) {
        Rowwise.Op op = (Rowwise.Op) SupportedFamilies.operation(family);
        queue(
                family,
                stream -> RowKernels.byRow(
                        stream, op, at(in), to(out), in.rows(), in.cols(), at(gain), at(shift), epsilon));
    }

    @Override
    public void gather(Buffer in, int[] ids, Buffer out) {
        queue(
                RoutineOp.GATHER.on(in.element()),
                stream -> RowKernels.copy(stream, strided(in), ids, stridedTo(out), out.rows(), out.cols()));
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
        queue(
                family,
                stream -> RowKernels.attend(
                        stream,
                        strided(q),
                        strided(k),
                        strided(v),
                        sequences,
                        scale,
                        stridedTo(out),
                        q.cols(),
                        out.cols()));
    }

    @Override
    public void run(FormulaFamily family, FormulaCall call) {
        queue(
                family,
                stream -> FormulaKernels.run(stream, call, variable -> {
                    FormulaCall.Argument array = call.arguments[variable];
                    Buffer buffer = (Buffer) array.base;
                    boolean assigned =
                            call.program.script.variables.get(variable).isAssigned();
                    return new Strided(
                            assigned ? to(buffer) : at(buffer), array.offset, array.rowStride, array.colStride);
                }));
    }

    /** Codes come last for a few queries, which repay them only over many searches. */
    @Override
    public List<String> variants(Family<?> family, Shape shape) {
        return GpuForm.of(gpu, family).stream()
                .filter(form -> form.suits(shape, true))
                .sorted(shape.m() < GpuForm.SCREENED_QUERIES ? Comparator.reverseOrder() : Comparator.naturalOrder())
                .map(form -> form.variant(gpu, family))
                .toList();
    }

    @Override
    public void gemv(Family<Gemv<Object>> family, Buffer matrix, Buffer x, Buffer y) {
        queue(
                family,
                stream ->
                        GpuKernels.gemv(stream, Gemm.dense(matrix.rows(), matrix.cols(), 1, at(matrix), at(x), to(y))));
    }

    @Override
    public void matmul(Family<Matmul<Object>> family, Gemm<Buffer> gemm, @Nullable String variant) {
        Gemm<Long> product = Gemm.dense(gemm.m, gemm.k, gemm.n, at(gemm.a), at((Buffer) gemm.b), at(gemm.c))
                .scaled(gemm.alpha, gemm.beta)
                .finished(gemm.bias == null ? null : at(gemm.bias), 0, gemm.activation);
        Encoding halves = gemm.a.halves();
        Encoding result = gemm.c.halves();
        queue(halves == null ? family : FamiliesEncoded.matmul(halves), stream -> {
            search.forget(gemm.c);
            if (halves == null) {
                GpuForm.named(variant).matmul(stream, product);
            } else if (result != null) {
                HalfKernels.matmul(stream, halves, product, result);
            } else {
                HalfKernels.matmul(stream, halves, product);
            }
        });
    }

    /** Work on halves is counted under the family that does the same on the CPU. */
    private static Family<?> counted(ScoreFamily family, Buffer corpus) {
        Encoding halves = corpus.halves();
        return halves == null ? family : FamiliesEncoded.score(RowFormat.of(halves));
    }

    static GpuKernels.Rows rows(Buffer corpus, long first, int count) {
        return new GpuKernels.Rows(at(corpus), false, corpus.halves(), first, count, corpus.width(), 0);
    }

    @Override
    public void score(ScoreFamily family, Buffer queries, Buffer corpus, Buffer scores) {
        GpuKernels.Rows rows = rows(corpus, 0, corpus.rows());
        queue(
                counted(family, corpus),
                stream -> GpuKernels.score(stream, family.operation(), at(queries), queries.rows(), rows, to(scores)));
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
        int wanted = Math.min(k, corpus.rows());
        if (wanted == 0 || queries.rows() == 0) {
            return 0;
        }
        GpuForm form = GpuForm.named(variant);
        TopKSelection selection =
                new TopKSelection(family.element(), family.operation(), queries.rows(), wanted, null, filter, form);
        queue(
                counted(family, corpus),
                stream -> search.rank(stream, selection, queries, corpus, form == GpuForm.CODED));
        return selection.drain(k, ids, scores);
    }

    @Override
    public void synchronize() {
        queue("resident", Element.F32, GpuStream::finish);
    }

    @Override
    public int lanes() {
        return BATCH_STREAMS;
    }

    @Override
    public long freeBytes() {
        return gpu.exclusively(search::freeBytes);
    }

    @Override
    public void run(List<Product> products, int inFlight, BatchStatistics statistics) {
        ProductOffload.batch(gpu, products, inFlight, statistics);
    }
}
