// Twins: f64, 128-bit
package dev.himada.kernels.vector.loops;

import jdk.incubator.vector.FloatVector;

/**
 * Tells C2 the class of a vector. It does not know the class of a load, a broadcast or a loop variable, and guesses from
 * profiles that all users of the Vector API share. Once two widths have run, it guesses badly and boxes. A cast to this
 * constant before such a vector receives a call costs nothing.
 */
public final class VectorClassF32Wide {
    public static final Class<? extends FloatVector> EXACT =
            FloatVector.zero(FloatVector.SPECIES_PREFERRED).getClass();

    private VectorClassF32Wide() {}
}
