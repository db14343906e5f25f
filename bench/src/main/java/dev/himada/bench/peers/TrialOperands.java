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
    DoubleSupplier kernel(AdaptiveEngine engine);

    /** Returns every peer that has this operation. */
    List<TrialContender> peers(int threads, Map<BlasPeer, String> libraries);

    /** Returns the loops that measure the roofline. */
    List<TrialContender> ceilings(int threads);

    /**
     * Makes the reference call, and returns a test of whether another call gives the same answer within rounding error.
     */
    Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference);
}
