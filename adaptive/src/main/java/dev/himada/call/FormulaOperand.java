package dev.himada.call;

import dev.himada.api.DoubleRow;
import dev.himada.api.FloatRow;
import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.api.Storage;
import dev.himada.internal.Overlap;
import dev.himada.internal.Views;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.formula.FormulaCall;
import dev.himada.ops.language.Variable;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What one name of a formula is bound to: nothing, a number, an array, a view or a resident buffer. */
final class FormulaOperand {
    final Variable variable;
    boolean bound;

    /** Null if it is a number. */
    @Nullable
    Element element;

    @Nullable
    ResidentOperand resident;

    long rows;
    long cols;

    /** A bare array gets a view only when it meets one, so that binding arrays allocates nothing. */
    private @Nullable Object array;

    private @Nullable MemoryView view;

    FormulaOperand(Variable variable) {
        this.variable = variable;
    }

    @SuppressWarnings("ReferenceEquality") // The view of the same array is kept.
    void bind(@Nullable Element type, @Nullable Object newArray, @Nullable MemoryView newView, long length) {
        view = newArray != null && newArray == array ? view : newView;
        bound = true;
        resident = null;
        element = type;
        array = newArray;
        rows = view instanceof MatrixView matrix ? Views.rows(matrix) : 1;
        cols = view instanceof MatrixView matrix ? Views.cols(matrix) : length;
    }

    void bind(ResidentOperand buffer) {
        bind(buffer.buffer().element(), null, null, buffer.cols());
        resident = buffer;
        rows = buffer.rows();
    }

    boolean isMatrix() {
        return view instanceof MatrixView || resident != null;
    }

    boolean isMovable() {
        return view instanceof FloatRow || view instanceof DoubleRow;
    }

    /** Returns the memory of a view, or null for anything that needs no check of access here. */
    @Nullable
    Memory memory() {
        return array != null || resident != null ? null : Views.memory(view());
    }

    private MemoryView view() {
        if (view == null) {
            view = Views.vector(Objects.requireNonNull(element).memoryOf(Objects.requireNonNull(array)), cols);
        }
        return view;
    }

    @SuppressWarnings("ReferenceEquality") // Arrays overlap only if they are one.
    Overlap overlap(FormulaOperand other) {
        if (resident != null && other.resident != null) {
            return resident.buffer().overlap(other.resident.buffer());
        } else if (array != null && other.array != null) {
            return array == other.array && cols > 0 ? Overlap.SAME : Overlap.NONE;
        } else if ((array != null && !other.mayLieIn(array)) || (other.array != null && !mayLieIn(other.array))) {
            return Overlap.NONE;
        }
        int bytes = Objects.requireNonNull(element).bytes();
        Overlap overlap = Overlap.between(view(), bytes, other.view(), bytes);
        boolean alike = rows == other.rows && cols == other.cols && colStride() == other.colStride();
        return overlap == Overlap.SAME && !alike ? Overlap.PARTIAL : overlap;
    }

    @SuppressWarnings("ReferenceEquality") // Arrays overlap only if they are one.
    private boolean mayLieIn(Object bare) {
        Memory memory = Views.memory(view());
        return memory.array == null ? !memory.segment.isNative() : memory.array == bare;
    }

    private long colStride() {
        return view instanceof MatrixView matrix ? Views.colStride(matrix) : 1;
    }

    /** Describes it to the kernels, as an operand of a call of this shape. */
    void describe(FormulaCall.Argument argument, Storage storage, long allRows, long allCols) {
        argument.colStride = cols != allCols ? 0 : colStride();
        argument.identity = variable.index;
        if (resident != null) {
            argument.base = resident;
            argument.offset = resident.buffer().offset();
            argument.rowStride = rows != allRows ? 0 : resident.buffer().stride();
            return;
        }
        argument.base = array != null && storage == Storage.HEAP ? array : Views.base(view(), storage);
        argument.offset = array != null ? 0 : Views.offset(view());
        argument.rowStride = rows != allRows ? 0 : view instanceof MatrixView matrix ? Views.rowStride(matrix) : cols;
    }

    /** Returns its name and its shape, for a message. */
    @Override
    public String toString() {
        return variable.name + (isMatrix() ? " is " + rows + "x" + cols : " has " + cols + " elements");
    }
}
