package dev.himada.bench.peers;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.timing.Turn;
import dev.himada.tools.workload.Workload;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;

/**
 * The arrays that all contenders in a trial share, and the calls that they make on them. A call returns its scalar
 * result, or 0 if it has none.
 */
public interface TrialOperands {
    /** The one ceiling that is set by arithmetic. The others are set by bandwidth. */
    String FMA_PEAK = "FMA peak";

    static TrialOperands of(Workload work) {
        if (work.scores()) {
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
    Map<String, DoubleSupplier> peers(int threads, Map<NativePeer, String> libraries);

    /** Returns a dot product through a bound handle, if that is the operation. */
    default Optional<DoubleSupplier> bound(AdaptiveEngine engine) {
        return Optional.empty();
    }

    /** Returns the loops of the roofline, if the operation has one. */
    default Map<String, Turn> ceilings(int threads) {
        return Map.of();
    }

    /**
     * Makes the reference call, and returns a test of whether another call gives the same answer within rounding error.
     */
    Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference);
}
