package dev.himada.internal;

import dev.himada.api.MatrixView;
import dev.himada.api.MemoryView;
import dev.himada.internal.memory.Element;
import org.jspecify.annotations.Nullable;

/** The checks made once, above every back end, before anything is written. None allocates unless it fails. */
public final class Arguments {
    private Arguments() {}

    public static void sameLength(String first, long firstLength, String second, long secondLength) {
        if (firstLength != secondLength) {
            throw differ(first, firstLength, "elements", second, secondLength, "");
        }
    }

    /** Checks that two sides agree, such as the columns of one matrix and the rows of another. */
    public static void agree(String first, long a, String firstUnit, String second, long b, String secondUnit) {
        if (a != b) {
            throw differ(first, a, firstUnit, second, b, firstUnit.equals(secondUnit) ? "" : " " + secondUnit);
        }
    }

    private static IllegalArgumentException differ(
            String first, long a, String firstUnit, String second, long b, String secondUnit) {
        return new IllegalArgumentException(
                first + " has " + a + " " + firstUnit + " but " + second + " has " + b + secondUnit);
    }

    /** Checks that a buffer has an element for each row or column of a matrix. It may have more. */
    public static void atLeast(String name, long length, String matrix, long count, String unit) {
        if (length < count) {
            throw differ(name, length, "elements", matrix, count, " " + unit);
        }
    }

    public static void notEmpty(String name, long length) {
        if (length == 0) {
            throw new IllegalArgumentException(name + " is empty, so it has no extreme element");
        }
    }

    public static void sizes(int rows, int cols) {
        if ((rows | cols) < 0) {
            throw new IllegalArgumentException("sizes cannot be negative: " + rows + "x" + cols);
        }
    }

    /** Checks that an operand is long enough for its shape. */
    public static void shape(String name, long length, int rows, int cols) {
        if ((rows | cols) < 0 || length < (long) rows * cols) {
            throw misshapen(name, length, rows, cols);
        }
    }

    private static IllegalArgumentException misshapen(String name, long length, int rows, int cols) {
        return new IllegalArgumentException(
                (rows | cols) < 0
                        ? name + " cannot be " + rows + "x" + cols + ": a size is negative"
                        : name + " has " + length + " elements but " + rows + "x" + cols + " needs "
                                + (long) rows * cols);
    }

    public static void sameShape(String first, MatrixView a, String second, MatrixView b) {
        agree(first, Views.rows(a), "rows", second, Views.rows(b), "rows");
        agree(first, Views.cols(a), "columns", second, Views.cols(b), "columns");
    }

    public static void contiguousRows(String name, MatrixView matrix) {
        if (Views.colStride(matrix) != 1) {
            throw new IllegalArgumentException(name + " is a transpose, but its rows must be contiguous here");
        }
    }

    /** Checks the bounds of a clamp as {@link Math#clamp(double, double, double)} does. */
    public static void bounds(double lo, double hi) {
        if (!(lo < hi) && (Double.isNaN(lo) || Double.isNaN(hi) || Double.compare(lo, hi) > 0)) {
            throw new IllegalArgumentException("lo is " + lo + " and hi is " + hi + ", but lo <= hi is required");
        }
    }

    public static void epsilon(double epsilon) {
        if (!(epsilon >= 0 && epsilon < Double.POSITIVE_INFINITY)) {
            throw new IllegalArgumentException("epsilon is " + epsilon + " but must be finite and at least 0");
        }
    }

    /** Checks an output. Native code would write to a read-only segment, or crash on it. */
    public static void writable(String name, MemoryView out) {
        if (Views.memory(out).segment.isReadOnly()) {
            throw new IllegalArgumentException(name + " is read-only");
        }
    }

    /** Checks that an output array is not also an input. */
    public static void distinct(String output, Object out, String input, @Nullable Object in, int length) {
        if (out == in && length > 0) {
            throw overlapping(output, input);
        }
    }

    /** Checks that an output shares no element with an input. */
    public static void disjoint(String output, MemoryView out, String input, MemoryView in, Element element) {
        disjoint(output, out, element, input, in, element);
    }

    /** Checks the same of operands of different types. */
    public static void disjoint(
            String output, MemoryView out, Element outType, String input, MemoryView in, Element inType) {
        disjoint(output, input, Overlap.between(out, outType.bytes(), in, inType.bytes()));
    }

    public static void disjoint(String output, String input, Overlap overlap) {
        if (overlap != Overlap.NONE) {
            throw overlapping(output, input);
        }
    }

    /** Checks that an output is writable, is as large as an input, and is that input exactly or apart from it. */
    public static void outputFor(String input, MemoryView in, String output, MemoryView out, Element element) {
        if (in instanceof MatrixView inMatrix && out instanceof MatrixView outMatrix) {
            sameShape(input, inMatrix, output, outMatrix);
        } else {
            sameLength(input, Views.length(in), output, Views.length(out));
        }
        writable(output, out);
        inPlaceOrDisjoint(output, out, input, in, element);
    }

    /** Checks that an output is an input exactly, or shares no element with it. */
    public static void inPlaceOrDisjoint(String output, MemoryView out, String input, MemoryView in, Element element) {
        inPlaceOrDisjoint(output, input, Overlap.between(out, element.bytes(), in, element.bytes()));
    }

    public static void inPlaceOrDisjoint(String output, String input, Overlap overlap) {
        if (overlap == Overlap.PARTIAL) {
            throw new IllegalArgumentException(
                    output + " partly overlaps " + input + ": pass the same elements, or separate ones");
        }
    }

    private static IllegalArgumentException overlapping(String output, String input) {
        return new IllegalArgumentException(output + " overlaps " + input + ", but this family cannot work in place");
    }
}
