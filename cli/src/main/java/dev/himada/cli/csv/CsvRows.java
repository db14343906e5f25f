package dev.himada.cli.csv;

import java.util.AbstractList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.RandomAccess;
import java.util.function.IntFunction;

/** The records of a text file. All their cells share one buffer, because an object for each takes twenty times the file's size. */
final class CsvRows extends AbstractList<CsvRow> implements RandomAccess {
    private final StringBuilder text;

    /** Cell i is the text from {@code cellStarts[i]} to {@code cellStarts[i + 1]}, and likewise a row's cells. */
    private int[] cellStarts = new int[64];

    private int[] firstCells = new int[64];
    private int[] lines = new int[64];
    private int rows;

    CsvRows(int expectedChars) {
        text = new StringBuilder(expectedChars);
    }

    void append(int line, List<String> cells) {
        int cell = firstCells[rows];
        cellStarts = withIndex(cellStarts, cell + cells.size());
        for (String value : cells) {
            cellStarts[++cell] = text.append(value).length();
        }
        lines = withIndex(lines, rows);
        lines[rows++] = line;
        firstCells = withIndex(firstCells, rows);
        firstCells[rows] = cell;
    }

    private static int[] withIndex(int[] array, int index) {
        return index < array.length ? array : Arrays.copyOf(array, index + index / 2);
    }

    @Override
    public int size() {
        return rows;
    }

    @Override
    public CsvRow get(int row) {
        int first = firstCells[Objects.checkIndex(row, rows)];
        return new CsvRow(
                lines[row],
                view(
                        firstCells[row + 1] - first,
                        i -> text.substring(cellStarts[first + i], cellStarts[first + i + 1])));
    }

    /** Returns a list that makes each element when it is asked for. */
    static <T> List<T> view(int size, IntFunction<T> element) {
        return new AbstractList<>() {
            @Override
            public T get(int index) {
                return element.apply(Objects.checkIndex(index, size));
            }

            @Override
            public int size() {
                return size;
            }
        };
    }
}
