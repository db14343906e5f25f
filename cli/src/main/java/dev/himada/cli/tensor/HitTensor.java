package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.nio.ByteBuffer;
import java.util.List;

/** What a search found: a row of query, row id and score for each hit. It is f64, which holds any id exactly. */
public final class HitTensor extends Tensor {
    private static final int COLUMNS = 3;

    private final double[] data;

    /** Takes {@code k} hits for each query, one query after another. */
    public HitTensor(int k, int[] ids, Tensor scores) {
        super(List.of(ids.length, COLUMNS));
        data = new double[size()];
        for (int hit = 0; hit < ids.length; hit++) {
            data[hit * COLUMNS] = Math.floorDiv(hit, k);
            data[hit * COLUMNS + 1] = ids[hit];
            data[hit * COLUMNS + 2] = scores.get(hit);
        }
    }

    @Override
    public ElementType type() {
        return ElementType.F64;
    }

    @Override
    public double get(int index) {
        return data[index];
    }

    @Override
    public String text(int index) {
        return index % COLUMNS == COLUMNS - 1 ? super.text(index) : Integer.toString((int) data[index]);
    }

    @Override
    void encode(int index, ByteBuffer to) {
        to.putDouble(data[index]);
    }
}
