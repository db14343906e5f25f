package dev.himada.workloads.timing;

import dev.himada.api.FloatMatrix;
import java.util.List;

/** Writes a unit vector for each sentence of tokens. */
interface Encoder {
    void embed(List<int[]> sentences, FloatMatrix out);
}
