package dev.himada.device;

import dev.himada.api.Activation;
import dev.himada.api.Resident;
import dev.himada.spi.Arguments;
import dev.himada.spi.Element;
import dev.himada.spi.Family;
import dev.himada.spi.Grid;
import dev.himada.spi.Memory;
import dev.himada.spi.Span;
import dev.himada.spi.Spans;
import dev.himada.spi.device.Region;
import dev.himada.spi.device.Residence;
import dev.himada.spi.driver.Cells;
import dev.himada.spi.kernel.Elementwise;
import dev.himada.spi.kernel.Gemv;
import dev.himada.spi.kernel.Matmul;
import dev.himada.spi.kernel.Reduction;
import dev.himada.spi.kernel.Rowwise;
import dev.himada.spi.kernel.Scorer;
import dev.himada.spi.kernel.Search;
import java.util.Objects;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Checks the operations on resident buffers, and keeps the buffers open while a residence runs them. */
final class ResidentCalls {
    private final Residence residence;
    private final Consumer<Family<?>> vouch;

    /** Operations share it. Closing a buffer or the device takes it alone. */
    private final ReadWriteLock lock = new ReentrantReadWriteLock();

    private boolean closed;

    /** Takes a residence, and a check that throws unless its kernel of a family is known to be right. */
    ResidentCalls(Residence residence, Consumer<Family<?>> vouch) {
        this.residence = residence;
        this.vouch = vouch;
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

    private void run(Runnable operation) {
        whileOpen(() -> {
            operation.run();
            return true;
        });
    }

    /** Returns a family whose kernel has been verified. */
    private <K> Family<K> sound(Family<K> family) {
        vouch.accept(family);
        return family;
    }

    private Residence.Buffer open(String name, Resident operand) {
        if (!(Objects.requireNonNull(operand, name) instanceof Handle handle) || handle.calls != this) {
            throw new IllegalArgumentException(name + " belongs to the device of another engine");
        }
        if (handle.closed) {
            throw new IllegalStateException(name + " is closed");
        }
        return handle.buffer;
    }

    void release(Handle handle) {
        lock.writeLock().lock();
        try {
            if (!handle.closed && !closed) {
                residence.release(handle.buffer);
            }
            handle.closed = true;
        } finally {
            lock.writeLock().unlock();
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
        run(residence::synchronize);
    }

    Residence.Buffer zeros(Element element, int rows, int cols) {
        Arguments.sizes(rows, cols);
        return filled(element, rows, cols, residence::clear);
    }

    Residence.Buffer upload(Element element, Grid values) {
        int rows = Spans.rows(values);
        int cols = Spans.cols(values);
        return filled(element, rows, cols, buffer -> residence.write(rowsOf(element, values), buffer));
    }

    /** Returns a matrix's rows. Those of a transpose are gathered in a copy. */
    private static Region rowsOf(Element element, Grid values) {
        int rows = Spans.rows(values);
        int cols = Spans.cols(values);
        if (Spans.colStride(values) == 1) {
            return Region.of(Spans.memory(values), element, Spans.offset(values), Spans.rowStride(values), rows, cols);
        }
        Memory copy = Memory.offHeap(element, (long) rows * cols);
        for (int row = 0; row < rows; row++) {
            for (int col = 0; col < cols; col++) {
                double value = Cells.get(element, Spans.memory(values), Spans.index(values, row, col));
                Cells.set(element, copy, (long) row * cols + col, value);
            }
        }
        return Region.of(copy, element, 0, cols, rows, cols);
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

    void write(Span from, Handle to) {
        Arguments.sameLength("from", Spans.length(from), "the buffer", to.length());
        run(() -> residence.write(region(from, to), open("the buffer", to)));
    }

    void read(Handle from, Span to) {
        Arguments.sameLength("the buffer", from.length(), "to", Spans.length(to));
        Arguments.writable("to", to);
        run(() -> residence.read(open("the buffer", from), region(to, from)));
    }

    private static Region region(Span span, Handle like) {
        return Region.vector(Spans.memory(span), like.buffer.element(), Spans.offset(span), Spans.length(span));
    }

    void copy(Resident from, Resident to) {
        Arguments.sameLength("from", from.length(), "to", to.length());
        run(() -> residence.copy(open("from", from), open("to", to)));
    }

    void unary(Family<Elementwise<Object>> family, Resident in, Resident out, double p, double q) {
        Arguments.sameLength("in", in.length(), "out", out.length());
        run(() -> residence.map(sound(family), open("in", in), open("in", in), open("out", out), p, q));
    }

    void binary(Family<Elementwise<Object>> family, Resident a, Resident b, Resident out, double p) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        Arguments.sameLength("a", a.length(), "out", out.length());
        run(() -> residence.map(sound(family), open("a", a), open("b", b), open("out", out), p, 0));
    }

    double reduce(Family<Reduction<Object>> family, Resident a, Resident b) {
        Arguments.sameLength("a", a.length(), "b", b.length());
        return whileOpen(() -> residence.reduce(sound(family), open("a", a), open("b", b)));
    }

    double extreme(Family<Reduction<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return reduce(family, a, a);
    }

    long find(Family<Search<Object>> family, Resident a) {
        Arguments.notEmpty("a", a.length());
        return whileOpen(() -> residence.find(sound(family), open("a", a)));
    }

    void softmax(Family<Rowwise<Object>> family, Resident in, Resident out) {
        Arguments.agree("in", in.rows(), "rows", "out", out.rows(), "rows");
        Arguments.agree("in", in.cols(), "columns", "out", out.cols(), "columns");
        run(() -> residence.softmax(sound(family), open("in", in), open("out", out)));
    }

    void gemv(Family<Gemv<Object>> family, Resident matrix, Resident x, Resident y) {
        Arguments.agree("x", x.length(), "elements", "matrix", matrix.cols(), "columns");
        Arguments.agree("y", y.length(), "elements", "matrix", matrix.rows(), "rows");
        apart("y", y, "matrix", matrix);
        apart("y", y, "x", x);
        run(() -> residence.gemv(sound(family), open("matrix", matrix), open("x", x), open("y", y)));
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
        run(() -> residence.matmul(
                sound(family),
                alpha,
                open("a", a),
                open("b", b),
                beta,
                open("c", c),
                bias == null ? null : open("bias", bias),
                activation));
    }

    void score(Family<Scorer> family, Resident queries, Resident corpus, Resident scores) {
        Arguments.agree("a query", queries.cols(), "elements", "a row of the corpus", corpus.cols(), "elements");
        Arguments.agree("scores", scores.rows(), "rows", "queries", queries.rows(), "rows");
        Arguments.agree("scores", scores.cols(), "columns", "the corpus", corpus.rows(), "rows");
        apart("scores", scores, "the queries", queries);
        apart("scores", scores, "the corpus", corpus);
        run(() -> residence.score(
                sound(family), open("queries", queries), open("corpus", corpus), open("scores", scores)));
    }

    int top(Family<Scorer> family, Resident queries, Resident corpus, int k, int[] ids, Object scores, int length) {
        Arguments.agree("a query", queries.cols(), "elements", "a row of the corpus", corpus.cols(), "elements");
        Arguments.shape("ids", ids.length, queries.rows(), k);
        Arguments.sameLength("ids", ids.length, "scores", length);
        return whileOpen(
                () -> residence.top(sound(family), open("queries", queries), open("corpus", corpus), k, ids, scores));
    }

    private static void apart(String output, Resident out, String input, Resident in) {
        Arguments.distinct(output, out, input, in, out.length() > 0 ? 1 : 0);
    }
}
