package dev.himada.kernels.vector;

import jdk.incubator.vector.FloatVector;

/**
 * Tells C2 the class of a vector. It does not know the class of a load, a broadcast or a loop variable, and guesses from
 * profiles that all users of the Vector API share. Once two widths have run, it guesses badly and boxes. A cast to this
 * constant before such a vector receives a call costs nothing.
 */
final class ExactF32Wide {
    static final Class<? extends FloatVector> EXACT =
            FloatVector.zero(FloatVector.SPECIES_PREFERRED).getClass();

    private ExactF32Wide() {}
}
