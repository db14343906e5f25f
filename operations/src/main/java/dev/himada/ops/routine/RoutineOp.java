package dev.himada.ops.routine;

import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Sizing;
import dev.himada.internal.memory.Element;
import dev.himada.ops.analytics.ColumnStatistics;
import dev.himada.ops.analytics.Correlation;
import dev.himada.ops.analytics.CumulativeSum;
import dev.himada.ops.analytics.Gather;
import dev.himada.ops.analytics.Gram;
import dev.himada.ops.analytics.Largest;
import dev.himada.ops.analytics.Quicksort;
import dev.himada.ops.analytics.Routine;
import dev.himada.ops.analytics.RoutineContext;
import dev.himada.ops.analytics.RowRoutines;
import dev.himada.ops.analytics.ScatterAdd;
import dev.himada.ops.analytics.Transposer;
import dev.himada.ops.analytics.VectorStatistics;
import dev.himada.ops.map.MapOperation;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Stream;

/** The descriptor of each routine: its name, the shapes of its operands, and its driver. */
public enum RoutineOp {
    MEAN(Form.FOLD),
    VARIANCE(Form.FOLD),
    SUM_COLUMNS(Form.COLUMNS),
    MEAN_COLUMNS(Form.COLUMNS),
    VARIANCE_COLUMNS(Form.COLUMNS),
    SUM_ROWS(Form.ROWS),
    NORM_ROWS(Form.ROWS),
    TRANSPOSE(Form.TRANSPOSE),
    BROADCAST_ADD(Form.BROADCAST),
    BROADCAST_SUBTRACT(Form.BROADCAST),
    BROADCAST_MULTIPLY(Form.BROADCAST),
    BROADCAST_DIVIDE(Form.BROADCAST),
    GRAM(Form.GRAM),
    SCATTER_ADD(Form.SCATTER),
    CUMSUM(Form.SEQUENCE),
    SORT(Form.SEQUENCE),
    CONV1D(Form.WINDOWS),
    LARGEST(Form.SELECTION),
    GATHER(Form.GATHER);

    /** The operands of a routine whose shape is m×n. */
    public enum Form {
        /** From a vector of n to a number. */
        FOLD,
        /** From a vector of n to another, which may be the same. */
        SEQUENCE,
        /** From a vector of n to a few of its elements, in an array, and their indices. */
        SELECTION,
        /** From a signal and m taps to n outputs. */
        WINDOWS,
        /** From an m×n matrix to a vector of n. */
        COLUMNS,
        /** From an m×n matrix to a vector of m. */
        ROWS,
        TRANSPOSE,
        /** From an m×n matrix and a vector of n to another such matrix, which may be the same. */
        BROADCAST,
        /** From an m×n matrix to one of n×n. */
        GRAM,
        /** From an m×n matrix and m indices to any matrix of n columns, which is added to. */
        SCATTER,
        /** From any matrix of n columns and m indices to an m×n matrix. A timed one has m rows too. */
        GATHER
    }

    /** How many elements a timed selection finds, and how many rows a timed scatter adds to. */
    public static final int USUAL_COUNT = 10;

    public final Form form;

    @SuppressWarnings("ImmutableEnumChecker") // Filled once, and never leaves this class.
    private final RoutineFamily[] families = new RoutineFamily[Element.values().length];

    RoutineOp(Form form) {
        this.form = form;
        for (Element element : List.of(Element.F32, Element.F64)) {
            families[element.ordinal()] = new RoutineFamily(this, element);
        }
    }

    public Family<Routine> on(Element element) {
        return families[element.ordinal()];
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    public static Optional<RoutineOp> named(String label) {
        return Stream.of(values()).filter(op -> op.label().equals(label)).findAny();
    }

    Sizing sizing() {
        return form == Form.FOLD || form == Form.SEQUENCE || form == Form.SELECTION ? Sizing.VECTOR : Sizing.MATRIX;
    }

    public boolean worksInPlace() {
        return form == Form.SEQUENCE || form == Form.BROADCAST;
    }

    /** Returns the shape of the first operand of a call. */
    public Shape input(Shape call) {
        return form == Form.WINDOWS ? Shape.vector(Math.max(1, call.m()) + call.n() - 1) : call;
    }

    /** Returns the length of the second operand, or −1 if there is none. */
    public long secondLength(Shape call) {
        return form == Form.WINDOWS ? Math.max(1, call.m()) : form == Form.BROADCAST ? call.n() : -1;
    }

    /** Returns the shape of the output, given the size that a selection or a scatter is free to have. */
    public Shape output(Shape call, long count) {
        return switch (form) {
            case FOLD -> Shape.vector(0);
            case SEQUENCE, BROADCAST, GATHER -> call;
            case SELECTION -> Shape.vector(count);
            case WINDOWS, COLUMNS -> Shape.vector(call.n());
            case ROWS -> Shape.vector(call.m());
            case TRANSPOSE -> Shape.rows(call.n(), call.m());
            case GRAM -> Shape.rows(call.n(), call.n());
            case SCATTER -> Shape.rows(count, call.n());
        };
    }

    /** Returns the operation that a broadcast applies. */
    public MapOperation map() {
        return MapOperation.valueOf(name().substring("BROADCAST_".length()));
    }

    Routine driver(RoutineContext context) {
        return switch (this) {
            case MEAN, VARIANCE -> new VectorStatistics(context, this == VARIANCE);
            case SUM_COLUMNS -> new ColumnStatistics(context, ColumnStatistics.Statistic.SUM);
            case MEAN_COLUMNS -> new ColumnStatistics(context, ColumnStatistics.Statistic.MEAN);
            case VARIANCE_COLUMNS -> new ColumnStatistics(context, ColumnStatistics.Statistic.VARIANCE);
            case SUM_ROWS -> RowRoutines.sums(context);
            case NORM_ROWS -> RowRoutines.norms(context);
            case TRANSPOSE -> new Transposer(context);
            case BROADCAST_ADD, BROADCAST_SUBTRACT, BROADCAST_MULTIPLY, BROADCAST_DIVIDE ->
                RowRoutines.broadcast(context, map());
            case GRAM -> new Gram(context);
            case SCATTER_ADD -> new ScatterAdd(context);
            case GATHER -> new Gather(context);
            case CUMSUM -> new CumulativeSum(context);
            case SORT -> Quicksort.of(context);
            case CONV1D -> new Correlation(context);
            case LARGEST -> new Largest(context);
        };
    }
}
