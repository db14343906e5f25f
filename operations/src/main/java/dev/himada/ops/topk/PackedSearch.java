package dev.himada.ops.topk;

import static dev.himada.ops.score.RowScores.MOST_QUERIES;

import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.ops.score.RowBlock;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A group of queries and a block of rows as a {@link Screen} holds them, and how they are to be screened. */
public final class PackedSearch {
    /** The rows are signed bytes. */
    static final int BYTES = 1;

    /** A narrow screen is given doubles. */
    static final int DOUBLES = 2;

    /** The rows are the codes of a prefilter, whose directions and terms are in the scratch. */
    static final int PREFILTER = 4;

    static final int STORED_NORMS = 8;

    /** Only the best row is wanted, so each lower bound is a threshold at once. */
    static final int BEST_ONLY = 16;

    /** The rows stay in cache, so it is the queries that are worth prefetching. */
    static final int FEW_ROWS = 32;

    /** Each vector that comes from memory takes part in so few products that they must all prefetch at full pace. */
    static final int FEW_PRODUCTS = 64;

    /** The centring that queries are to be packed with, or the block of rows, is in the scratch from an earlier group. */
    static final int KEPT = 128;

    /** The scales of the vectors that come from memory are guessed, which saves a pass and loosens the bounds by about a tenth. */
    static final int GUESSES = 256;

    // The terms that a screen keeps of each vector: the norms of the vector, of its rest and of what the rounding of
    // that lost; the scale of its codes; its stored norm; what the rows' bias adds to a query's products; and its part
    // along each direction.
    private static final int NORM = 0;
    private static final int REST = 1;
    private static final int ERROR = 2;
    private static final int SCALE = 3;
    static final int DIVISOR = 4;
    static final int BIAS = 5;
    private static final int ALONG = 6;
    private static final int TERMS = ALONG + EncodedRows.Centring.MOST_DIRECTIONS;

    /** A vector is padded to a multiple of this many columns. */
    private static final int PADDING = 64;

    /** No tile reaches further beyond the last query, and no more rows are coded at once. */
    private static final int SPARE = 32;

    /** The elements of the scratch at which the rows' terms and the directions start. The rest is laid out in screen_layout.h. */
    private static final int ROW_TERMS = 16;

    private static final int DIRECTION = ROW_TERMS + TERMS * (Survivors.ROWS + MOST_QUERIES);

    private static final float[] ZEROS = new float[PADDING];

    /** The most elements of the scratch that hold kept blocks. */
    private static final int SHELF_ROOM = 1 << 20;

    public int flags;

    private final float[] gathered = new float[Survivors.ROWS];
    private @Nullable Memory scratch;

    /** Where the blocks that are kept for later groups start, the length of each, and the ids and the number of their rows. */
    private int firstShelf;

    private int shelfLength;
    private int[][] shelved = {};
    private int[] shelvedRows = {};
    private int shelves;

    /** Returns the kernel's own scratch, in native memory. */
    public Memory scratch() {
        return Objects.requireNonNull(scratch);
    }

    /**
     * Makes room for some queries, and forgets all rows.
     *
     * @param packing how many columns share an element of the screen's type
     * @param keptRows how many rows are worth keeping for later groups
     */
    void reserve(Element type, int packing, int queries, int cols, int keptRows) {
        int padded = (int) padded(cols) + PADDING;
        firstShelf = DIRECTION
                + (Survivors.CALL_QUERIES + SPARE) * Survivors.ROWS
                + TERMS * padded
                + (SPARE + Survivors.ROWS + queries + SPARE) * (padded / packing);
        shelfLength = Survivors.ROWS * (TERMS + padded / packing);
        shelves = Math.min(Math.ceilDiv(keptRows, Survivors.ROWS), SHELF_ROOM / shelfLength);
        if (shelved.length < shelves) {
            shelved = new int[shelves][Survivors.ROWS];
            shelvedRows = new int[shelves];
        }
        Arrays.fill(shelvedRows, 0);
        int length = firstShelf + shelves * shelfLength;
        if (scratch == null || scratch.segment.byteSize() < type.bytes(length)) {
            free();
            scratch = Memory.offHeap(type, length);
        }
    }

    /** Tells the screen where a group's block of this number belongs, and whether an earlier group has left it there. */
    void place(int number, RowBlock block, Survivors survivors) {
        flags &= ~KEPT;
        survivors.ids[Survivors.SHELF] = number < shelves ? firstShelf + number * shelfLength : 0;
        if (number < shelves) {
            flags |= Arrays.equals(shelved[number], 0, shelvedRows[number], block.ids, 0, block.size) ? KEPT : 0;
            System.arraycopy(block.ids, 0, shelved[number], 0, block.size);
            shelvedRows[number] = block.size;
        }
    }

    private static long padded(int cols) {
        return (long) Math.ceilDiv(cols, PADDING) * PADDING;
    }

    /** Takes a prefilter's directions, each padded with zeros. */
    void setDirections(float[][] directions, int cols) {
        for (int d = 0; d < directions.length; d++) {
            put(directions[d], 0, cols, DIRECTION + d * padded(cols));
            put(ZEROS, 0, (int) padded(cols) - cols, DIRECTION + d * padded(cols) + cols);
        }
    }

    /** Takes what a prefilter knows of a block's rows besides their codes. */
    void setRowTerms(EncodedRows rows, RowBlock block) {
        EncodedRows.Centring centring = Objects.requireNonNull(rows.centring());
        setRowTerm(NORM, centring.norms(), block);
        setRowTerm(REST, centring.restNorms(), block);
        setRowTerm(ERROR, Objects.requireNonNull(centring.errors()), block);
        setRowTerm(SCALE, Objects.requireNonNull(rows.scales()), block);
        for (int d = 0; d < centring.directions().length; d++) {
            setRowTerm(ALONG + d, centring.along()[d], block);
        }
    }

    /** The last row stands in for those that a short block lacks. */
    private void setRowTerm(int term, float[] byRow, RowBlock block) {
        boolean inPlace = block.consecutive && block.size == Survivors.ROWS;
        for (int i = 0; !inPlace && i < Survivors.ROWS; i++) {
            gathered[i] = byRow[block.ids[Math.min(i, block.size - 1)]];
        }
        put(
                inPlace ? byRow : gathered,
                inPlace ? block.ids[0] : 0,
                Survivors.ROWS,
                ROW_TERMS + (long) term * Survivors.ROWS);
    }

    private void put(float[] values, int from, int count, long at) {
        MemorySegment.copy(
                values, from, scratch().segment, ValueLayout.JAVA_FLOAT_UNALIGNED, Element.F32.bytes(at), count);
    }

    void free() {
        if (scratch != null) {
            scratch.free();
            scratch = null;
        }
    }
}
