package dev.himada.ops;

import dev.himada.api.Encoding;
import dev.himada.internal.Family;
import dev.himada.internal.memory.RowFormat;
import dev.himada.ops.encoded.EncodedScoreFamily;
import dev.himada.ops.encoded.PrefilterFamily;
import dev.himada.ops.encoded.RowScan;
import dev.himada.ops.gemm.EncodedMatmulFamily;
import dev.himada.ops.gemm.EncodedTiles;
import dev.himada.ops.gemm.Matmul;
import dev.himada.ops.score.ScoreKernel;
import java.util.ArrayList;
import java.util.List;

/** The families of f32 queries and activations against narrow numbers. */
public final class FamiliesEncoded {

    /** By the ordinal of a row format. The Hamming distance comes last. */
    private static final List<Family<ScoreKernel>> SCORES = new ArrayList<>();

    /** By the ordinal of an encoding. */
    private static final List<Family<Matmul<Object>>> PRODUCTS = new ArrayList<>();

    /** By the ordinal of a row format, counted from that of INT8. */
    private static final List<Family<ScoreKernel>> PREFILTERS = List.of(
            new PrefilterFamily(RowScan.Op.SCAN_INT8, Encoding.INT8),
            new PrefilterFamily(RowScan.Op.SCAN_INT4, Encoding.INT4),
            new PrefilterFamily(RowScan.Op.SCAN_BITS, Encoding.BINARY));

    static {
        for (RowScan.Op op : RowScan.Op.values()) {
            SCORES.add(new EncodedScoreFamily(op));
        }
        for (EncodedTiles.Op op : EncodedTiles.Op.values()) {
            PRODUCTS.add(new EncodedMatmulFamily(Encoding.values()[op.ordinal()]));
        }
    }

    public static final Family<ScoreKernel> HAMMING = SCORES.getLast();

    private FamiliesEncoded() {}

    public static Family<ScoreKernel> score(RowFormat format) {
        return SCORES.get(format.ordinal());
    }

    public static Family<ScoreKernel> prefilter(RowFormat format) {
        return PREFILTERS.get(format.ordinal() - RowFormat.INT8.ordinal());
    }

    public static Family<Matmul<Object>> matmul(Encoding encoding) {
        return PRODUCTS.get(encoding.ordinal());
    }

    static List<Family<?>> all() {
        List<Family<?>> all = new ArrayList<>(SCORES);
        all.addAll(PRODUCTS);
        all.addAll(PREFILTERS);
        return all;
    }
}
