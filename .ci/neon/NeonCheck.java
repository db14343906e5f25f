package dev.himada.kernels.natives;

import dev.himada.api.Storage;
import dev.himada.kernels.platform.InstructionSet;
import dev.himada.ops.Families;
import dev.himada.ops.base.IsaKernels;
import dev.himada.internal.Backend;
import dev.himada.internal.Family;
import dev.himada.internal.Variant;
import dev.himada.internal.check.Depth;
import dev.himada.internal.check.Scratch;
import dev.himada.internal.conformance.SelfTest;
import dev.himada.internal.parallel.Workers;
import java.io.IOException;
import java.io.Reader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Properties;

/**
 * Holds the emulated NEON kernels to the references and the pinned hashes: {@code NeonCheck DEPTH HASHES SHARED_FILE
 * SERVER_COMMAND...}. Only heap operands are used, since a bare address does not say how much to copy. The C is the same
 * for every kind of storage.
 */
final class NeonCheck {
    private NeonCheck() {}

    private record Emulated(String description, String version, List<IsaKernels> sets) implements Backend.Library {
        @Override
        public <K> List<Variant<K>> variants(Family<K> family, Workers workers) {
            return IsaKernels.variants(sets, family, workers);
        }
    }

    public static void main(String[] args) throws IOException {
        Depth depth = Depth.valueOf(args[0].toUpperCase(Locale.ROOT));
        Properties pinned = new Properties();
        try (Reader in = Files.newBufferedReader(Path.of(args[1]))) {
            pinned.load(in);
        }
        Emulator.start(Path.of(args[2]), List.of(args).subList(3, args.length));
        SelfTest test = new SelfTest(List.of(open()), Workers.NONE, _ -> true);
        int checks = 0;
        int hashes = 0;
        int failures = 0;
        for (Family<?> family : Families.all()) {
            String expected = pinned.getProperty(family + "." + depth.name().toLowerCase(Locale.ROOT));
            try (Scratch scratch = Scratch.forChecks(Storage.HEAP)) {
                for (SelfTest.Result result : test.check(family, scratch, depth)) {
                    checks++;
                    hashes += result.variant().traits().exact() ? 1 : 0;
                    failures += passed(result, expected) ? 0 : 1;
                }
            }
        }
        System.out.printf(
                "NEON, %s: %d checks, %d of them against pinned hashes, %d failed%n", depth, checks, hashes, failures);
        System.exit(failures == 0 && hashes > 0 ? 0 : 1);
    }

    private static Backend.Library open() {
        Binary binary = new Binary();
        InstructionSet set = InstructionSet.NEON;
        if (!binary.runs(set.label())) {
            throw new IllegalStateException("the probe denies NEON");
        }
        return new Emulated(
                "emulated",
                "",
                List.of(
                        new NativeKernels(binary, set, Symbols.Form.USUAL, 0),
                        new NativeKernels(binary, set, Symbols.Form.EXACT, 0)));
    }

    private static boolean passed(SelfTest.Result result, String expected) {
        String subject = "FAILED " + result.family() + " " + result.variant().name() + ": ";
        String hash = HexFormat.of().toHexDigits(result.verdict().hash());
        if (result.verdict().failure() != null) {
            System.out.println(subject + result.verdict().failure().getMessage());
            return false;
        }
        if (result.variant().traits().exact() && !hash.equals(expected)) {
            System.out.println(subject + "the hash is " + hash + " but is pinned as " + expected);
            return false;
        }
        return true;
    }
}
