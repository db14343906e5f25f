// Twins: f64
package dev.himada.bench.peers;

import dev.himada.tools.workload.RandomF32;
import java.util.function.DoubleSupplier;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/** The most f32 arithmetic that one core can do: fused multiply-adds that never leave the registers. */
public final class FmaPeakF32 implements DoubleSupplier {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int STEPS = 4096;

    /** Enough independent chains for two FMA units of up to six cycles' latency, and few enough for 16 registers. */
    private static final int CHAINS = 12;

    public static final double FLOPS_PER_CALL = 2.0 * STEPS * CHAINS * SPECIES.length();

    /** Read from memory, so that the compiler can neither fold the chains nor merge them. */
    private final float[] seeds = RandomF32.array((CHAINS + 2L) * SPECIES.length(), 1);

    @Override
    public double getAsDouble() {
        FloatVector x = seed(CHAINS);
        FloatVector y = seed(CHAINS + 1);
        FloatVector c0 = seed(0);
        FloatVector c1 = seed(1);
        FloatVector c2 = seed(2);
        FloatVector c3 = seed(3);
        FloatVector c4 = seed(4);
        FloatVector c5 = seed(5);
        FloatVector c6 = seed(6);
        FloatVector c7 = seed(7);
        FloatVector c8 = seed(8);
        FloatVector c9 = seed(9);
        FloatVector c10 = seed(10);
        FloatVector c11 = seed(11);
        for (int step = 0; step < STEPS; step++) {
            c0 = x.fma(y, c0);
            c1 = x.fma(y, c1);
            c2 = x.fma(y, c2);
            c3 = x.fma(y, c3);
            c4 = x.fma(y, c4);
            c5 = x.fma(y, c5);
            c6 = x.fma(y, c6);
            c7 = x.fma(y, c7);
            c8 = x.fma(y, c8);
            c9 = x.fma(y, c9);
            c10 = x.fma(y, c10);
            c11 = x.fma(y, c11);
        }
        FloatVector low = c0.add(c1).add(c2).add(c3).add(c4).add(c5);
        return low.add(c6).add(c7).add(c8).add(c9).add(c10).add(c11).reduceLanes(VectorOperators.ADD);
    }

    private FloatVector seed(int index) {
        return FloatVector.fromArray(SPECIES, seeds, index * SPECIES.length());
    }
}
