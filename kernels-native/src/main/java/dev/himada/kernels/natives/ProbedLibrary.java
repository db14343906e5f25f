package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.UnavailableException;
import dev.himada.internal.Variant;
import dev.himada.internal.memory.Element;
import dev.himada.internal.parallel.Workers;
import dev.himada.kernels.platform.InstructionSet;
import dev.himada.ops.base.IsaKernels;
import dev.himada.ops.reduce.Reduction;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;

/** The instruction sets that this machine reports, each of which has given a known answer. */
record ProbedLibrary(Binary binary, String description, List<IsaKernels> sets) implements Backend.Library {
    private static final int BRAND_BYTES = 48;

    /** Long enough for whole vectors and a tail on every set. */
    private static final int PROBE_LENGTH = 101;

    static ProbedLibrary probe(Binary binary) throws UnavailableException {
        List<IsaKernels> sets = new ArrayList<>();
        StringJoiner names = new StringJoiner(", ");
        int cacheBytes = cacheKilobytes(binary, 2) * 1024;
        for (InstructionSet set : InstructionSet.values()) {
            if (binary.runs(set.label())) {
                IsaKernels usual = new NativeKernels(binary, set, Symbols.Form.USUAL, cacheBytes);
                if (usual.has(Reduction.Op.DOT, Element.F32, Element.F32)) {
                    checkKnownAnswer(usual);
                }
                sets.add(usual);
                sets.add(new NativeKernels(binary, set, Symbols.Form.EXACT, cacheBytes));
                names.add(set.label());
            }
        }
        String description = names + " on " + brand(binary) + " (L1d " + cacheKilobytes(binary, 1) + " KB, L2 "
                + cacheKilobytes(binary, 2) + " KB)";
        return new ProbedLibrary(binary, description, List.copyOf(sets));
    }

    @SuppressWarnings("unchecked") // The kernel is for f32 on the heap.
    private static void checkKnownAnswer(IsaKernels set) throws UnavailableException {
        float[] counts = new float[PROBE_LENGTH + 1];
        for (int i = 0; i < counts.length; i++) {
            counts[i] = i;
        }
        int expected = PROBE_LENGTH * (PROBE_LENGTH + 1) * (2 * PROBE_LENGTH + 1) / 6;
        var dot = (Reduction<float[]>) set.load(Reduction.Op.DOT, Element.F32, Element.F32, Storage.HEAP);
        double actual = dot.reduce(counts, 1, counts, 1, PROBE_LENGTH);
        if (actual != expected) {
            throw new UnavailableException(
                    "the " + set.name() + " dot product gave " + actual + " instead of " + expected,
                    "rebuild Himada with another C compiler, named by CC");
        }
    }

    private static String brand(Binary binary) {
        byte[] text = new byte[BRAND_BYTES];
        for (int i = 0; i < text.length; i++) {
            text[i] = (byte) binary.ask("brand", i);
        }
        String brand = new String(text, StandardCharsets.US_ASCII).trim();
        return brand.isEmpty() ? "an unnamed processor" : brand;
    }

    private static int cacheKilobytes(Binary binary, int level) {
        return binary.ask("cache_bytes", level) / 1024;
    }

    @Override
    public String version() {
        return binary.hash();
    }

    @Override
    public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
        return IsaKernels.variants(sets, family, workers);
    }
}
