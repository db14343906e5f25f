// Twins: f64
package dev.himada.bench.peers;

import dev.himada.bench.harness.FmaPeakF32;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import jdk.incubator.vector.FloatVector;
import jdk.incubator.vector.VectorOperators;
import jdk.incubator.vector.VectorSpecies;

/**
 * Loops that measure the roofline: each does only a trial's reads and writes, or only its arithmetic. They skip the
 * last few vectors of an array.
 */
final class CeilingsF32 {
    private static final VectorSpecies<Float> SPECIES = FloatVector.SPECIES_PREFERRED;
    private static final int LANES = SPECIES.length();

    /** The peak loop is repeated this often, so that the time to wake the threads is a small part of a call. */
    private static final int PEAK_REPEATS = 256;

    private CeilingsF32() {}

    /** A pass over the arrays, which can be split into equal parts for several threads. */
    private interface Pass {
        double run(int part, int parts);
    }

    static List<TrialContender> of(TrialOperandsF32 s, int threads) {
        Map<String, Pass> passes = new LinkedHashMap<>();
        switch (s.operation) {
            case "add" -> passes.put("read two, write one", (part, parts) -> add(s.a, s.b, s.c, part, parts));
            case "clamp", "softmax" -> {
                passes.put("vector copy", (part, parts) -> readAndWrite(s.a, s.c, part, parts));
                passes.put("arraycopy", (part, parts) -> {
                    int share = s.a.length / parts;
                    System.arraycopy(s.a, part * share, s.c, part * share, share);
                    return 0;
                });
            }
            default -> {
                passes.put("read in order", (part, parts) -> read(s.a, part, parts) + read(s.b, part, parts));
                passes.put(
                        "read four streams",
                        (part, parts) -> readApart(s.a, part, parts) + readApart(s.b, part, parts));
            }
        }
        List<TrialContender> contenders = new ArrayList<>();
        passes.forEach((name, pass) -> {
            // A pass reads four vectors a step on each thread, so it would read nothing of a shorter array.
            if (s.a.length >= 4 * LANES * threads) {
                contenders.add(TrialContender.bandwidth(name, () -> pass.run(0, 1)));
                if (threads > 1) {
                    contenders.add(TrialContender.bandwidth(
                            name + ", split", () -> split(threads, part -> pass.run(part, threads))));
                }
            }
        });
        if (s.operation.equals("matmul")) {
            FmaPeakF32 peak = new FmaPeakF32();
            double scale = 2.0 * s.m * s.k * s.n / (FmaPeakF32.FLOPS_PER_CALL * PEAK_REPEATS * threads);
            contenders.add(new TrialContender(
                    "FMA peak", TrialContender.Role.ARITHMETIC, () -> split(threads, _ -> repeat(peak)), scale));
        }
        return contenders;
    }

    private static double split(int threads, IntToDoubleFunction part) {
        return IntStream.range(0, threads).parallel().mapToDouble(part).sum();
    }

    private static double repeat(FmaPeakF32 peak) {
        double sum = 0;
        for (int i = 0; i < PEAK_REPEATS; i++) {
            sum += peak.run();
        }
        return sum;
    }

    private static float read(float[] a, int part, int parts) {
        int quarter = SPECIES.loopBound(a.length / parts / 4);
        int from = part * 4 * quarter;
        FloatVector s0 = FloatVector.zero(SPECIES);
        FloatVector s1 = s0;
        FloatVector s2 = s0;
        FloatVector s3 = s0;

        for (int i = from; i < from + 4 * quarter; i += 4 * LANES) {
            s0 = s0.add(FloatVector.fromArray(SPECIES, a, i));
            s1 = s1.add(FloatVector.fromArray(SPECIES, a, i + LANES));
            s2 = s2.add(FloatVector.fromArray(SPECIES, a, i + 2 * LANES));
            s3 = s3.add(FloatVector.fromArray(SPECIES, a, i + 3 * LANES));
        }
        return s0.add(s1).add(s2.add(s3)).reduceLanes(VectorOperators.ADD);
    }

    private static float readApart(float[] a, int part, int parts) {
        int quarter = SPECIES.loopBound(a.length / parts / 4);
        int from = part * 4 * quarter;
        FloatVector s0 = FloatVector.zero(SPECIES);
        FloatVector s1 = s0;
        FloatVector s2 = s0;
        FloatVector s3 = s0;

        for (int i = from; i < from + quarter; i += LANES) {
            s0 = s0.add(FloatVector.fromArray(SPECIES, a, i));
            s1 = s1.add(FloatVector.fromArray(SPECIES, a, i + quarter));
            s2 = s2.add(FloatVector.fromArray(SPECIES, a, i + 2 * quarter));
            s3 = s3.add(FloatVector.fromArray(SPECIES, a, i + 3 * quarter));
        }
        return s0.add(s1).add(s2.add(s3)).reduceLanes(VectorOperators.ADD);
    }

    private static int readAndWrite(float[] a, float[] out, int part, int parts) {
        int share = SPECIES.loopBound(a.length / parts);
        for (int i = part * share; i < (part + 1) * share; i += LANES) {
            FloatVector.fromArray(SPECIES, a, i).neg().intoArray(out, i);
        }
        return 0;
    }

    private static int add(float[] a, float[] b, float[] out, int part, int parts) {
        int share = SPECIES.loopBound(a.length / parts);
        for (int i = part * share; i < (part + 1) * share; i += LANES) {
            FloatVector.fromArray(SPECIES, a, i)
                    .add(FloatVector.fromArray(SPECIES, b, i))
                    .intoArray(out, i);
        }
        return 0;
    }
}
