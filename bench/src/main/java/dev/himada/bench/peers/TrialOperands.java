package dev.himada.bench.peers;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;

/**
 * The arrays that all contenders in a trial share, and the calls that they make on them. A call returns its scalar
 * result, or 0 if it has none.
 */
public interface TrialOperands {
    static TrialOperands of(Workload work) {
        if (work.operation().startsWith("score")) {
            return new SearchOperands(work);
        }
        return switch (work.type()) {
            case F32 -> new TrialOperandsF32(work);
            case F64 -> new TrialOperandsF64(work);
            default -> throw new IllegalArgumentException(work.family() + " has no trial");
        };
    }

    /** Puts small operands at new addresses, because their alignment changes a time by up to a third. */
    void move(Random random);

    DoubleSupplier engine(AdaptiveEngine engine);

    /** Returns a dot product by the engine's selected kernel, without the engine. */
    default DoubleSupplier kernel(AdaptiveEngine engine) {
        throw new UnsupportedOperationException("only a dot product is timed without the engine");
    }

    /** Returns every peer that has this operation. */
    List<TrialContender> peers(int threads, Map<NativePeer, String> libraries);

    /** Returns what is timed beside the engine and its peers: the roofline, and other ways to call the engine. */
    List<TrialContender> extras(AdaptiveEngine engine, int threads);

    /**
     * Makes the reference call, and returns a test of whether another call gives the same answer within rounding error.
     */
    Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference);
}
