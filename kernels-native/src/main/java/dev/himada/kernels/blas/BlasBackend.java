package dev.himada.kernels.blas;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.UnavailableException;
import dev.himada.ops.FamiliesF32;
import dev.himada.ops.FamiliesF64;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The back end that offers the matrix product of an installed BLAS library, if this machine has one. */
public final class BlasBackend implements Backend {
    /** The least work that goes to the BLAS. For a smaller product, the hand-over to another thread costs too much. */
    private static final double LEAST_WORK = 1 << 24;

    /** What came of trying each list of files, so that a JVM with many engines starts one child. */
    private static final Map<List<String>, Object> OUTCOMES = new ConcurrentHashMap<>();

    private @Nullable String file;

    /** Called by the service loader. */
    public BlasBackend() {}

    @Override
    public String name() {
        return "blas";
    }

    @Override
    public void configure(Map<String, String> options) {
        file = options.get("blas");
    }

    @Override
    public boolean onDemand() {
        return true;
    }

    @Override
    public boolean mightWin(Family<?> family, Shape shape) {
        return serves(family) && suits(shape);
    }

    static boolean serves(Family<?> family) {
        return family == FamiliesF32.MATMUL || family == FamiliesF64.MATMUL;
    }

    static boolean suits(Shape shape) {
        return shape.work() >= LEAST_WORK;
    }

    /** Finds a library, but does not load it into this process. */
    @Override
    @SuppressWarnings("restricted") // The call only shows whether this module may load a library.
    public Library open() throws UnavailableException {
        try {
            var unused = MemorySegment.NULL.reinterpret(0);
        } catch (IllegalCallerException e) {
            throw new UnavailableException("native access is denied", "run with --enable-native-access", e);
        }
        Object outcome =
                OUTCOMES.computeIfAbsent(file != null ? List.of(file) : CblasVendor.allFiles(), BlasBackend::outcome);
        if (outcome instanceof BlasProbe.Finding finding) {
            return new BlasLibrary(finding);
        }
        Absence absence = (Absence) outcome;
        throw new UnavailableException(absence.reason(), absence.remedy());
    }

    private record Absence(String reason, String remedy) {}

    private static Object outcome(List<String> files) {
        try {
            return BlasProbe.find(files);
        } catch (UnavailableException e) {
            return new Absence(String.valueOf(e.getMessage()), e.remedy());
        }
    }
}
