package dev.himada.device;

import dev.himada.api.Bytes;
import dev.himada.api.EncodedMatrix;
import dev.himada.api.Encoding;
import dev.himada.api.FloatCorpus;
import dev.himada.internal.CorpusView;
import dev.himada.internal.Views;
import dev.himada.internal.encoding.Rounding;
import dev.himada.ops.device.Residence;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** Reads and writes resident halves in host memory. */
final class HostHalves {
    private HostHalves() {}

    static CorpusView corpus(Residence.Buffer halves) {
        Bytes data = Bytes.of(HostResidence.segment(halves));
        return Views.of(FloatCorpus.of(
                halves.halves() == Encoding.F16
                        ? EncodedMatrix.ofF16(data, halves.rows(), halves.width())
                        : EncodedMatrix.ofBf16(data, halves.rows(), halves.width())));
    }

    static void narrow(Residence.Buffer floats, Residence.Buffer halves) {
        MemorySegment from = HostResidence.segment(floats);
        MemorySegment to = HostResidence.segment(halves);
        boolean f16 = halves.halves() == Encoding.F16;
        for (long i = 0, length = floats.length(); i < length; i++) {
            float x = from.getAtIndex(ValueLayout.JAVA_FLOAT, i);
            to.setAtIndex(ValueLayout.JAVA_SHORT, i, f16 ? Float.floatToFloat16(x) : Rounding.toBf16(x));
        }
    }

    static void widen(Residence.Buffer halves, Residence.Buffer floats) {
        MemorySegment from = HostResidence.segment(halves);
        MemorySegment to = HostResidence.segment(floats);
        boolean f16 = halves.halves() == Encoding.F16;
        for (long i = 0, length = floats.length(); i < length; i++) {
            short half = from.getAtIndex(ValueLayout.JAVA_SHORT, i);
            to.setAtIndex(
                    ValueLayout.JAVA_FLOAT,
                    i,
                    f16 ? Float.float16ToFloat(half) : Float.intBitsToFloat(half << Short.SIZE));
        }
    }
}
