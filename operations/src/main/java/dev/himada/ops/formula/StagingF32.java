// Twins: f64
package dev.himada.ops.formula;

import dev.himada.internal.memory.AccessF32Mixed;
import dev.himada.internal.memory.Memory;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Arrays;

/** Copies a range of an operand's elements, counted row by row, to or from an array. */
final class StagingF32 {
    /** A shorter run is copied faster by a loop than in bulk. */
    private static final int BULK = 12;

    private StagingF32() {}

    static void copy(
            FormulaCall.Argument operand,
            long rowStride,
            long colStride,
            long cols,
            long first,
            int n,
            float[] stage,
            int at,
            boolean in) {
        float[] array = (float[]) (operand.base instanceof Memory memory ? memory.array : operand.base);
        long col = first % cols;
        long rowStart = operand.offset + first / cols * rowStride;
        for (int end = at + n; at < end; col = 0, rowStart += rowStride) {
            if (array != null && cols < BULK && col == 0 && end - at >= 2 * cols) {
                // Short rows are copied a column at a time, all but the last.
                int rows = (int) ((end - at - 1) / cols);
                for (int c = 0; c < cols; c++) {
                    strided(
                            array,
                            (int) (rowStart + c * colStride),
                            (int) rowStride,
                            stage,
                            at + c,
                            (int) cols,
                            rows,
                            in);
                }
                at += rows * (int) cols;
                rowStart += rows * rowStride;
            }
            int count = (int) Math.min(end - at, cols - col);
            if (array != null) {
                copy(array, (int) (rowStart + col * colStride), (int) colStride, stage, at, count, in);
            } else {
                copy((Memory) operand.base, rowStart + col * colStride, colStride, stage, at, count, in);
            }
            at += count;
        }
    }

    private static void copy(float[] array, int from, int step, float[] stage, int at, int count, boolean in) {
        if (count >= BULK && step == 1) {
            System.arraycopy(in ? array : stage, in ? from : at, in ? stage : array, in ? at : from, count);
        } else if (count >= BULK && step == 0) {
            Arrays.fill(stage, at, at + count, array[from]);
        } else {
            strided(array, from, step, stage, at, 1, count, in);
        }
    }

    private static void strided(
            float[] array, int from, int step, float[] stage, int at, int stageStep, int count, boolean in) {
        for (int i = 0; in && i < count; i++) {
            stage[at + i * stageStep] = array[from + i * step];
        }
        for (int i = 0; !in && i < count; i++) {
            array[from + i * step] = stage[at + i * stageStep];
        }
    }

    private static void copy(Memory memory, long from, long step, float[] stage, int at, int count, boolean in) {
        if (count >= BULK && step == 1 && in) {
            MemorySegment.copy(memory.segment, ValueLayout.JAVA_FLOAT_UNALIGNED, from * Float.BYTES, stage, at, count);
        } else if (count >= BULK && step == 1) {
            MemorySegment.copy(stage, at, memory.segment, ValueLayout.JAVA_FLOAT_UNALIGNED, from * Float.BYTES, count);
        } else if (count >= BULK && step == 0) {
            Arrays.fill(stage, at, at + count, AccessF32Mixed.get(memory, from));
        } else if (in) {
            for (int i = 0; i < count; i++) {
                stage[at + i] = AccessF32Mixed.get(memory, from + i * step);
            }
        } else {
            for (int i = 0; i < count; i++) {
                AccessF32Mixed.set(memory, from + i * step, stage[at + i]);
            }
        }
    }
}
