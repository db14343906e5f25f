package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Resident;
import dev.himada.api.ResidentHalves;
import dev.himada.call.AttentionCalls;
import dev.himada.call.RoutineCalls;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Overlap;
import dev.himada.internal.Shape;
import dev.himada.internal.Views;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import dev.himada.ops.attention.Attention;
import dev.himada.ops.device.Residence;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.formula.FormulaFamily;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.language.Extent;
import dev.himada.ops.language.Variable;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import dev.himada.ops.topk.ScoreFamily;
import dev.himada.settings.Settings;
import java.util.Arrays;
import java.util.BitSet;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToIntFunction;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks the operations on resident buffers, and keeps the buffers open while a residence runs them. */
public final class ResidentCalls {
    private final Residence residence;
    private final BiConsumer<Family<?>, @Nullable String> requireVerified;

    /** Operations hold the read lock, and closing the device takes the write lock. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private boolean closed;

    public final ResidentRaces races;
    final HalfBuffers halves = new HalfBuffers(this);

    /** Takes a residence, and a check that throws unless its kernel of a family is known to be right. */
    ResidentCalls(Residence residence, BiConsumer<Family<?>, @Nullable String> requireVerified, Settings settings) {
        this.races = new ResidentRaces(residence, requireVerified, settings);
        this.residence = residence;
        this.requireVerified = requireVerified;
    }

    String name() {
        return residence.name();
    }

    <T> T whileOpen(Supplier<T> operation) {
        lock.readLock().lock();
        try {
            if (closed) {
                throw new IllegalStateException("the engine is closed, and its device with it");
            }
            return operation.get();
        } finally {
            lock.readLock().unlock();
        }
    }

    <T> T compute(Function<BufferUse, T> operation) {
        return whileOpen(() -> {
            BufferUse use = new BufferUse(this, residence);
            try {
                T result = operation.apply(use);
                use.complete();
                return result;
            } finally {
                use.end();
            }
        });
    }

    void run(Consumer<BufferUse> operation) {
        compute(use -> {
            operation.accept(use);
            return true;
        });
    }

    /** Returns a family whose kernel has been verified. */
    private <K> Family<K> verified(Family<K> family) {
        requireVerified.accept(family, null);
        return family;
    }

    void release(Residence.Buffer buffer) {
        lock.readLock().lock();
        try {
            if (!closed) {
                residence.release(buffer);
            }
        } finally {
            lock.readLock().unlock();
        }
    }

    void close() {
        lock.writeLock().lock();
        try {
            closed = true;
        } finally {
            lock.writeLock().unlock();
        }
    }

    void synchronize() {
        run(unused -> residence.synchronize());
    }

    Residence.Buffer zeros(Element element, int rows, int cols) {
        Arguments.sizes(rows, cols);
        return filled(element, rows, cols, residence::clear);
    }

    Residence.Buffer upload(Element element, MatrixView values) {
        return filled(
                element,
                Views.rows(values),
                Views.cols(values),
                buffer -> MatrixRows.lend(element, values, rows -> residence.write(rows, buffer)));
    }

    private Residence.Buffer filled(Element element, int rows, int cols, Consumer<Residence.Buffer> fill) {
        return whileOpen(() -> {
            Residence.Buffer buffer = residence.allocate(element, rows, cols);
            try {
                fill.accept(buffer);
                return buffer;
            } catch (RuntimeException | Error e) {
                residence.release(buffer);
                throw e;
            }
        });
    }

    void write(MemoryView from, Handle to) {
        Arguments.sameLength("from", Views.length(from), "the buffer", to.length());
        run(use -> residence.write(region(from, to), use.out("the buffer", to)));
    }

    void read(Handle from, MemoryView to) {
        Arguments.sameLength("the buffer", from.length(), "to", Views.length(to));
        Arguments.writable("to", to);
        run(use -> residence.read(use.in("the buffer", from), region(to, from)));
    }

    private static Region region(MemoryView view, Handle like) {
        return Region.vector(Views.memory(view), like.buffer.element(), Views.offset(view), Views.length(view));
    }

    void copy(Resident from, Resident to) {
        Arguments.sameLength("from", from.length(), "to", to.length());
        inPlaceOrApart("to", to, "from", from);
        boolean alike = from.rows() == to.rows() && !(from instanceof ResidentHalves || to instanceof ResidentHalves);
        run(use -> residence.copy(
                alike ? use.strided("from", from) : use.in("from", from),
                alike ? use.strided("to", to) : use.out("to", to)));
    }

    void unary(Family<Elementwise<Object>> family, Resident in, Resident out, double p, double q) {
        Arguments.sameLength("in", in.length(), "out", out.length());
        inPlaceOrApart("out", out, "in", in);
        run(use -> residence.map(verified(family), use.in("in", in), use.in("in", in), use.out("out", out), p, q));
    }

    void binary(Family<Elementwise<Object>> family, Resident a, Resident b, Resident out) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        Arguments.sameLength("a", a.length(), "out", out.length());
        inPlaceOrApart("out", out, "a", a);
        inPlaceOrApart("out", out, "b", b);
        run(use -> residence.map(verified(family), use.in("a", a), use.in("b", b), use.out("out", out), 0, 0));
    }

    void axpy(Family<Elementwise<Object>> family, double alpha, Resident x, Resident y) {
        Arguments.sameLength("x", x.length(), "y", y.length());
        inPlaceOrApart("y", y, "x", x);
        run(use -> residence.map(verified(family), use.in("x", x), use.in("y", y), use.out("y", y), alpha, 0));
    }

    double reduce(Family<Reduction<Object>> family, Resident a, Resident b) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        return compute(use -> residence.reduce(verified(family), use.in("a", a), use.in("b", b)));
    }

    double extreme(Family<Reduction<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return reduce(family, a, a);
    }

    long find(Family<Search<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return compute(use -> residence.find(verified(family), use.in("a", a)));
    }

    void byRow(
            Family<Rowwise<Object>> family,
            Resident in,
            Resident out,
            @Nullable Resident gain,
            @Nullable Resident shift,
            double epsilon) {
        Arguments.agree("in", in.rows(), "rows", "out", out.rows(), "rows");
        Arguments.agree("in", in.cols(), "columns", "out", out.cols(), "columns");
        inPlaceOrApart("out", out, "in", in);
        checkByColumn("gain", gain, "out", out);
        checkByColumn("shift", shift, "out", out);
        Arguments.epsilon(epsilon);
        run(use -> residence.byRow(
                verified(family),
                use.in("in", in),
                use.out("out", out),
                use.optional("gain", gain),
                use.optional("shift", shift),
                epsilon));
    }

    private static void checkByColumn(String name, @Nullable Resident vector, String output, Resident out) {
        if (vector != null) {
            Arguments.agree(name, vector.length(), "elements", output, out.cols(), "columns");
            apart(output, out, name, vector);
        }
    }

    void gather(Resident in, int[] ids, Resident out) {
        Arguments.agree("in", in.cols(), "columns", "out", out.cols(), "columns");
        int[] listed = Arrays.copyOf(ids, Math.min(ids.length, out.rows()));
        RoutineCalls.checkIds(listed, "out", out.rows(), "in", in.rows());
        apart("out", out, "in", in);
        run(use -> residence.gather(use.in("in", in), listed, use.out("out", out)));
    }

    /** Takes the parts of a layout, as {@link AttentionCalls} does. */
    public void attend(
            Family<Attention> family,
            Resident q,
            Resident k,
            Resident v,
            int heads,
            int @Nullable [] lengths,
            boolean causal,
            double scale,
            Resident out) {
        var sequences = AttentionCalls.sequences(size(q), size(k), size(v), heads, lengths, causal, size(out));
        apart("out", out, "q", q);
        apart("out", out, "k", k);
        apart("out", out, "v", v);
        double factor = AttentionCalls.factor(family, size(q), sequences, scale);
        run(use -> residence.attend(
                verified(family),
                use.strided("q", q),
                use.strided("k", k),
                use.strided("v", v),
                sequences,
                factor,
                use.strided("out", out)));
    }

    private static AttentionCalls.Size size(Resident matrix) {
        return new AttentionCalls.Size(matrix.rows(), matrix.cols());
    }

    /** The residence gets buffers as the bases of the call's arrays, which are handles again afterwards. */
    void run(FormulaFamily family, FormulaCall call) {
        Object[] handles =
                Stream.of(call.arguments).map(argument -> argument.base).toArray();
        try {
            run(use -> {
                for (Variable variable : call.program.script.variables) {
                    if (call.program.extentOf(variable) > Extent.NUMBER) {
                        call.arguments[variable.index].base =
                                use.strided(variable.name, (Resident) handles[variable.index]);
                    }
                }
                requireVerified.accept(
                        family.element() == Element.F32 ? FamiliesF32.FORMULA : FamiliesF64.FORMULA, null);
                residence.run(family, call);
            });
        } finally {
            for (int i = 0; i < handles.length; i++) {
                call.arguments[i].base = handles[i];
            }
        }
    }

    void gemv(Family<Gemv<Object>> family, Resident matrix, Resident x, Resident y) {
        Arguments.agree("x", x.length(), "elements", "matrix", matrix.cols(), "columns");
        Arguments.agree("y", y.length(), "elements", "matrix", matrix.rows(), "rows");
        apart("y", y, "matrix", matrix);
        apart("y", y, "x", x);
        run(use -> residence.gemv(verified(family), use.in("matrix", matrix), use.in("x", x), use.out("y", y)));
    }

    void matmul(
            Family<Matmul<Object>> family,
            double alpha,
            Resident a,
            Resident b,
            double beta,
            Resident c,
            @Nullable Resident bias,
            Activation activation) {
        Arguments.agree("a", a.cols(), "columns", "b", b.rows(), "rows");
        Arguments.agree("a", a.rows(), "rows", "c", c.rows(), "rows");
        Arguments.agree("b", b.cols(), "columns", "c", c.cols(), "columns");
        apart("c", c, "a", a);
        apart("c", c, "b", b);
        checkByColumn("bias", bias, "c", c);
        run(use -> {
            checkFactors(family, "a", a, "b", b);
            var gemm = Gemm.dense(a.rows(), a.cols(), b.cols(), use.in("a", a), use.in("b", b), use.out("c", c));
            gemm.scaled(alpha, beta).finished(use.optional("bias", bias), 0, activation);
            race(family, a, new Shape(gemm.m, gemm.k, gemm.n), variant -> {
                residence.matmul(family, gemm, variant);
                return 0;
            });
        });
    }

    void score(ScoreFamily family, Resident queries, Resident corpus, Resident scores) {
        Arguments.agree("a query", queries.cols(), "elements", "a row of the corpus", corpus.cols(), "elements");
        Arguments.agree("scores", scores.rows(), "rows", "queries", queries.rows(), "rows");
        Arguments.agree("scores", scores.cols(), "columns", "the corpus", corpus.rows(), "rows");
        apart("scores", scores, "the queries", queries);
        apart("scores", scores, "the corpus", corpus);
        run(use -> {
            checkFactors(family, "queries", queries, "the corpus", corpus);
            residence.score(family, use.in("queries", queries), use.in("corpus", corpus), use.out("scores", scores));
        });
    }

    int top(
            ScoreFamily family,
            Resident queries,
            Resident corpus,
            @Nullable BitSet filter,
            int k,
            int[] ids,
            Object scores,
            int length) {
        Arguments.agree("a query", queries.cols(), "elements", "a row of the corpus", corpus.cols(), "elements");
        Arguments.shape("ids", ids.length, queries.rows(), k);
        Arguments.shape("scores", length, queries.rows(), k);
        return compute(use -> {
            checkFactors(family, "queries", queries, "the corpus", corpus);
            Residence.Buffer sought = use.in("queries", queries);
            Residence.Buffer rows = use.in("corpus", corpus);
            Shape shape = Shape.search(queries.rows(), corpus.cols(), corpus.rows(), Math.min(k, corpus.rows()));
            return race(
                    family,
                    corpus,
                    shape,
                    variant -> residence.top(family, sought, rows, filter, k, ids, scores, variant));
        });
    }

    /** Halves have one kernel for each operation. */
    private int race(Family<?> family, Resident operand, Shape shape, ToIntFunction<@Nullable String> call) {
        return operand instanceof ResidentHalves ? call.applyAsInt(null) : races.run(family, shape, call);
    }

    /** Requires either halves of one encoding, whose kernels were verified when they were made, or a verified family. */
    private void checkFactors(Family<?> family, String first, Resident a, String second, Resident b) {
        if (!(a instanceof ResidentHalves left && b instanceof ResidentHalves right)) {
            requireVerified.accept(family, null);
        } else if (left.encoding() != right.encoding()) {
            throw new IllegalArgumentException(
                    first + " is " + left.encoding() + " but " + second + " is " + right.encoding());
        }
    }

    private static void apart(String output, Resident out, String input, Resident in) {
        Arguments.disjoint(output, input, overlap(out, in));
    }

    private static void inPlaceOrApart(String output, Resident out, String input, Resident in) {
        Arguments.inPlaceOrDisjoint(output, input, overlap(out, in));
    }

    private static Overlap overlap(Resident a, Resident b) {
        return a instanceof Handle first && b instanceof Handle second
                ? first.buffer.overlap(second.buffer)
                : Overlap.NONE;
    }
}
