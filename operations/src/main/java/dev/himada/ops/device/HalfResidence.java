package dev.himada.ops.device;

import dev.himada.api.Activation;
import dev.himada.api.Encoding;
import dev.himada.api.Metric;
import org.jspecify.annotations.Nullable;

/** The part of a {@link Residence} that works on F16 and BF16. A buffer of halves is one of bytes, with two for each element. */
public interface HalfResidence {

    void narrow(Encoding encoding, Residence.Buffer floats, Residence.Buffer halves);

    void widen(Encoding encoding, Residence.Buffer halves, Residence.Buffer floats);

    void matmul(
            Encoding encoding,
            Residence.Buffer a,
            Residence.Buffer b,
            Residence.Buffer c,
            Residence.@Nullable Buffer bias,
            Activation activation);

    void score(
            Encoding encoding,
            Metric metric,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            Residence.Buffer scores);

    int top(
            Encoding encoding,
            Metric metric,
            Residence.Buffer queries,
            Residence.Buffer corpus,
            int k,
            int[] ids,
            float[] scores);
}
