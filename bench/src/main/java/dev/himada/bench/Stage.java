package dev.himada.bench;

import dev.himada.AdaptiveEngine;
import dev.himada.tools.workload.ElementType;
import dev.himada.tools.workload.Workload;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.DoubleSupplier;
import java.util.function.Predicate;

/** The arrays of one trial, and the calls that contenders make on them. A call yields its result, or else 0. */
interface Stage {
    static Stage of(Workload work) {
        return work.type() == ElementType.F32 ? new StageF32(work) : new StageF64(work);
    }

    /** Puts small operands at new addresses, because their alignment changes a time by up to a third. */
    void move(Random random);

    DoubleSupplier engine(AdaptiveEngine engine);

    /** Returns a dot product by the engine's selected kernel, without the engine. */
    DoubleSupplier kernel(AdaptiveEngine engine);

    /** Returns every peer that has this operation. */
    List<Lane> peers(int threads, Map<Blas, String> libraries);

    /** Returns the loops that measure the roofline. */
    List<Lane> ceilings(int threads);

    /** Makes a call, and returns a test of whether another call gives the same answer, but for rounding. */
    Predicate<DoubleSupplier> agreementWith(DoubleSupplier reference);
}
