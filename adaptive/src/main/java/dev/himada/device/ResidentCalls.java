package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Resident;
import dev.himada.api.ResidentHalves;
import dev.himada.internal.Arguments;
import dev.himada.internal.Family;
import dev.himada.internal.Views;
import dev.himada.internal.device.Region;
import dev.himada.internal.memory.Element;
import dev.himada.ops.device.Residence;
import dev.himada.ops.gemm.Gemm;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.gemv.Gemv;
import dev.himada.ops.map.Elementwise;
import dev.himada.ops.reduce.Reduction;
import dev.himada.ops.rows.Rowwise;
import dev.himada.ops.search.Search;
import dev.himada.ops.topk.ScoreFamily;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the operations on resident buffers, and keeps the buffers open while a residence runs them. */
final class ResidentCalls {
    private final Residence residence;
    private final Consumer<Family<?>> requireVerified;

    /** Operations hold the read lock, and closing the device takes the write lock. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private boolean closed;

    final HalfBuffers halves = new HalfBuffers(this);

    /** Takes a residence, and a check that throws unless its kernel of a family is known to be right. */
    ResidentCalls(Residence residence, Consumer<Family<?>> requireVerified) {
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

    /** The buffers of one operation, whose memory stays until it is over, whoever closes them meanwhile. */
    final class Use {
        private final List<Handle> handles = new ArrayList<>();

        Residence.Buffer open(String name, Resident operand) {
            if (!(Objects.requireNonNull(operand, name) instanceof Handle handle)
                    || handle.calls != ResidentCalls.this) {
                throw new IllegalArgumentException(name + " belongs to the device of another engine");
            }
            if (!handle.beginUse()) {
                throw new IllegalStateException(name + " is closed");
            }
            handles.add(handle);
            return handle.buffer;
        }

        void end() {
            for (Handle handle : handles) {
                if (handle.endUse()) {
                    residence.release(handle.buffer);
                }
            }
        }
    }

    <T> T compute(Function<Use, T> operation) {
        return whileOpen(() -> {
            Use use = new Use();
            try {
                return operation.apply(use);
            } finally {
                use.end();
            }
        });
    }

    void run(Consumer<Use> operation) {
        compute(use -> {
            operation.accept(use);
            return true;
        });
    }

    /** Returns a family whose kernel has been verified. */
    private <K> Family<K> verified(Family<K> family) {
        requireVerified.accept(family);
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
        run(use -> residence.write(region(from, to), use.open("the buffer", to)));
    }

    void read(Handle from, MemoryView to) {
        Arguments.sameLength("the buffer", from.length(), "to", Views.length(to));
        Arguments.writable("to", to);
        run(use -> residence.read(use.open("the buffer", from), region(to, from)));
    }

    private static Region region(MemoryView view, Handle like) {
        return Region.vector(Views.memory(view), like.buffer.element(), Views.offset(view), Views.length(view));
    }

    void copy(Resident from, Resident to) {
        Arguments.sameLength("from", from.length(), "to", to.length());
        run(use -> residence.copy(use.open("from", from), use.open("to", to)));
    }

    void unary(Family<Elementwise<Object>> family, Resident in, Resident out, double p, double q) {
        Arguments.sameLength("in", in.length(), "out", out.length());
        run(use -> residence.map(verified(family), use.open("in", in), use.open("in", in), use.open("out", out), p, q));
    }

    void binary(Family<Elementwise<Object>> family, Resident a, Resident b, Resident out) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        Arguments.sameLength("a", a.length(), "out", out.length());
        run(use -> residence.map(verified(family), use.open("a", a), use.open("b", b), use.open("out", out), 0, 0));
    }

    void axpy(Family<Elementwise<Object>> family, double alpha, Resident x, Resident y) {
        Arguments.sameLength("x", x.length(), "y", y.length());
        run(use -> residence.map(verified(family), use.open("x", x), use.open("y", y), use.open("y", y), alpha, 0));
    }

    double reduce(Family<Reduction<Object>> family, Resident a, Resident b) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        return compute(use -> residence.reduce(verified(family), use.open("a", a), use.open("b", b)));
    }

    double extreme(Family<Reduction<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return reduce(family, a, a);
    }

    long find(Family<Search<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return compute(use -> residence.find(verified(family), use.open("a", a)));
    }

    void softmax(Family<Rowwise<Object>> family, Resident in, Resident out) {
        Arguments.agree("in", in.rows(), "rows", "out", out.rows(), "rows");
        Arguments.agree("in", in.cols(), "columns", "out", out.cols(), "columns");
        run(use -> residence.softmax(verified(family), use.open("in", in), use.open("out", out)));
    }

    void gemv(Family<Gemv<Object>> family, Resident matrix, Resident x, Resident y) {
        Arguments.agree("x", x.length(), "elements", "matrix", matrix.cols(), "columns");
        Arguments.agree("y", y.length(), "elements", "matrix", matrix.rows(), "rows");
        apart("y", y, "matrix", matrix);
        apart("y", y, "x", x);
        run(use -> residence.gemv(verified(family), use.open("matrix", matrix), use.open("x", x), use.open("y", y)));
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
        if (bias != null) {
            Arguments.agree("bias", bias.length(), "elements", "c", c.cols(), "columns");
            apart("c", c, "bias", bias);
        }
        run(use -> {
            checkFactors(family, "a", a, "b", b);
            var gemm = Gemm.dense(a.rows(), a.cols(), b.cols(), use.open("a", a), use.open("b", b), use.open("c", c));
            residence.matmul(
                    family,
                    gemm.scaled(alpha, beta).finished(bias == null ? null : use.open("bias", bias), 0, activation));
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
            residence.score(
                    family, use.open("queries", queries), use.open("corpus", corpus), use.open("scores", scores));
        });
    }

    int top(ScoreFamily family, Resident queries, Resident corpus, int k, int[] ids, Object scores, int length) {
        Arguments.agree("a query", queries.cols(), "elements", "a row of the corpus", corpus.cols(), "elements");
        Arguments.shape("ids", ids.length, queries.rows(), k);
        Arguments.shape("scores", length, queries.rows(), k);
        return compute(use -> {
            checkFactors(family, "queries", queries, "the corpus", corpus);
            return residence.top(family, use.open("queries", queries), use.open("corpus", corpus), k, ids, scores);
        });
    }

    /** Requires either halves of one encoding, whose kernels were verified when they were made, or a verified family. */
    private void checkFactors(Family<?> family, String first, Resident a, String second, Resident b) {
        if (!(a instanceof ResidentHalves left && b instanceof ResidentHalves right)) {
            requireVerified.accept(family);
        } else if (left.encoding() != right.encoding()) {
            throw new IllegalArgumentException(
                    first + " is " + left.encoding() + " but " + second + " is " + right.encoding());
        }
    }

    private static void apart(String output, Resident out, String input, Resident in) {
        Arguments.distinct(output, out, input, in, out.length() > 0 ? 1 : 0);
    }
}
