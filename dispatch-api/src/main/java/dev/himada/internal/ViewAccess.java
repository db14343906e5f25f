package dev.himada.internal;

import dev.himada.api.ByteMatrix;
import dev.himada.api.DoubleCorpus;
import dev.himada.api.DoubleWeights;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.FloatCorpus;
import dev.himada.api.FloatWeights;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import java.lang.invoke.MethodHandles;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Gives {@link Views} the package-private state of the public views, as the JDK's shared secrets do. A public accessor would
 * put internal types in the API, and a separate object for the state would double the objects that making a slice allocates.
 */
public abstract class ViewAccess {
    private static @Nullable ViewAccess installed;

    protected ViewAccess() {}

    /** Takes the only implementation, from the initialiser of {@link MemoryView}. */
    public static void install(ViewAccess access) {
        installed = access;
    }

    static ViewAccess get() {
        try {
            MethodHandles.lookup().ensureInitialized(MemoryView.class);
        } catch (IllegalAccessException e) {
            throw new LinkageError("MemoryView is not accessible", e);
        }
        return Objects.requireNonNull(installed);
    }

    protected abstract Memory memory(MemoryView view);

    protected abstract long offset(MemoryView view);

    protected abstract long length(MemoryView view);

    protected abstract int rows(MatrixView matrix);

    protected abstract int cols(MatrixView matrix);

    protected abstract long rowStride(MatrixView matrix);

    protected abstract long colStride(MatrixView matrix);

    protected abstract CorpusView of(FloatCorpus corpus);

    protected abstract CorpusView of(DoubleCorpus corpus);

    protected abstract Object panels(FloatWeights weights);

    protected abstract Object panels(DoubleWeights weights);

    protected abstract MemoryView vector(Memory memory, long length);

    protected abstract MatrixView matrix(MemoryView data, int rows, int cols);

    protected abstract EncodedRows encoded(EncodedMatrix matrix);

    protected abstract ByteMatrix bytes(EncodedMatrix matrix);
}
