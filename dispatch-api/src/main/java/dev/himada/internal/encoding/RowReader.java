package dev.himada.internal.encoding;

import dev.himada.internal.memory.Corpus;
import dev.himada.internal.memory.Element;
import dev.himada.internal.memory.EncodedRows;
import dev.himada.internal.memory.Memory;
import dev.himada.internal.memory.RowFormat;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Gives the rows of a matrix as floats. One thread uses it. */
@FunctionalInterface
public interface RowReader {

    /** Writes a row to the start of an array. */
    void read(int row, float[] to);

    /** Reads floats or signed bytes, whose offset and strides count elements. */
    static RowReader of(Element element, Memory memory, long offset, long rowStride, long colStride, int cols) {
        return (row, to) -> copy(element, memory, offset + row * rowStride, colStride, cols, to);
    }

    static RowReader of(EncodedRows rows) {
        int cols = rows.cols();
        RowFormat format = rows.format();
        byte[] bytes = new byte[format.bytes(cols)];
        byte[] codes = new byte[cols + 1];
        return (row, to) -> {
            rows.read(row, bytes);
            if (!format.scaled()) {
                format.decode(bytes, cols, to);
                return;
            }
            format.unpack(bytes, cols, codes);
            float scale = rows.scale(row);
            EncodedRows.Centring centring = rows.centring();
            float meanCode = centring == null ? 0 : centring.meanCode();
            for (int i = 0; i < cols; i++) {
                to[i] = scale * (codes[i] - meanCode);
            }
            for (int j = 0; centring != null && j < centring.directions().length; j++) {
                float[] direction = centring.directions()[j];
                Directions.remove(direction, to);
                Directions.add(centring.along()[j][row], direction, to);
            }
        };
    }

    static RowReader of(Corpus corpus) {
        EncodedRows encoded = corpus.encoded();
        return encoded != null
                ? of(encoded)
                : of(
                        corpus.bytes() ? Element.I8 : Element.F32,
                        corpus.memory(),
                        corpus.offset(),
                        corpus.stride(),
                        1,
                        corpus.cols());
    }

    /** Copies elements that lie {@code step} apart, in an array or a {@link Memory}, to the start of an array. */
    static void copy(Element element, Object from, long start, long step, int count, float[] to) {
        Object base = from instanceof Memory memory && memory.array != null ? memory.array : from;
        if (count == 0) {
            return;
        } else if (step == 1 && base instanceof float[] floats) {
            System.arraycopy(floats, (int) start, to, 0, count);
        } else if (step == 1 && element == Element.F32) {
            MemorySegment.copy(
                    ((Memory) base).segment, ValueLayout.JAVA_FLOAT_UNALIGNED, start * Float.BYTES, to, 0, count);
        } else {
            for (int i = 0; i < count; i++) {
                to[i] = (float) element.get(base, start + i * step);
            }
        }
    }
}
