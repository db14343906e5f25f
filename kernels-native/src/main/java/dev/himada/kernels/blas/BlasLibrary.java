package dev.himada.kernels.blas;

import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Traits;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A BLAS that has passed its probe. It is loaded into this process only when one of its variants is about to run. */
final class BlasLibrary implements Backend.Library {
    /** The library's vector width is not known, so the thermal policy assumes the widest, which makes the most heat. */
    private static final int VECTOR_BITS = 512;

    private final BlasProbe.Finding finding;
    private @Nullable BlasCalls calls;
    private boolean closed;

    BlasLibrary(BlasProbe.Finding finding) {
        this.finding = finding;
    }

    @Override
    public String description() {
        return finding.file() + " on " + finding.threads() + (finding.threads() == 1 ? " thread" : " threads");
    }

    @Override
    public String version() {
        return description();
    }

    @Override
    @SuppressWarnings("unchecked") // K is the contract of matmul when the family is that one.
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        if (!BlasBackend.serves(family) || finding.threads() > workers.threads()) {
            return List.of();
        }
        Traits traits = new Traits(Traits.Code.FOREIGN, VECTOR_BITS, finding.threads(), false);
        return List.of(new Variant<>("blas-" + finding.vendor().label(), traits, BlasBackend::suits, storage ->
                (K) new BlasMatmul(family.element(), calls())));
    }

    private synchronized BlasCalls calls() {
        if (calls == null) {
            calls = new BlasCalls(Cblas.load(finding.file()), finding.threads());
            if (closed) {
                calls.close();
            }
        }
        return calls;
    }

    @Override
    public synchronized void close() {
        closed = true;
        if (calls != null) {
            calls.close();
        }
    }
}
