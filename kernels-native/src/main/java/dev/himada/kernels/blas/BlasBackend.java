package dev.himada.kernels.blas;

import dev.himada.spi.Backend;
import dev.himada.spi.UnavailableException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The back end that offers the matrix product of an installed BLAS library, if this machine has one. */
public final class BlasBackend implements Backend {
    private static final String REMEDY =
            "it is optional: install OpenBLAS (Debian's libopenblas0-pthread), MKL or BLIS, or name the library in himada.blas";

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
    public Library open() throws UnavailableException {
        List<String> problems = new ArrayList<>();
        for (String name : file != null ? List.of(file) : CblasVendor.allFiles()) {
            try {
                Optional<Cblas> found = Cblas.load(name);
                if (found.isPresent()) {
                    return BlasLibrary.probe(found.get());
                }
            } catch (IllegalCallerException e) {
                throw new UnavailableException("native access is denied", "run with --enable-native-access", e);
            } catch (UnavailableException e) {
                problems.add(e.getMessage());
            }
        }
        String none = file != null ? "cannot load " + file : "no system BLAS was found";
        throw new UnavailableException(problems.isEmpty() ? none : String.join("; ", problems), REMEDY);
    }
}
