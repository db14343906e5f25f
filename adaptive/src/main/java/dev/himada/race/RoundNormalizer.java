package dev.himada.race;

import dev.himada.internal.Median;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Divides out the slowness that all kernels shared in a round, as from a busy neighbour or the placement of the
 * operands. Plain medians of a few rounds would compare one kernel's slow round with another's fast one.
 */
final class RoundNormalizer {
    private final double[] slowness;

    /** Takes the samples, one a round, of the kernels that ran to the end. One alone says nothing of the machine. */
    RoundNormalizer(List<List<Double>> finishers) {
        slowness = new double[finishers.size() > 1 ? finishers.getFirst().size() : 0];
        double[] usual = finishers.stream().mapToDouble(Median::of).toArray();
        for (int round = 0; round < slowness.length; round++) {
            double[] ratios = new double[usual.length];
            for (int i = 0; i < ratios.length; i++) {
                ratios[i] = finishers.get(i).get(round) / usual[i];
            }
            slowness[round] = Median.of(ratios);
        }
    }

    /** Returns a finisher's samples as they would be had each round run at the usual pace. */
    List<Double> normalize(List<Double> samples) {
        return IntStream.range(0, samples.size())
                .mapToObj(round -> samples.get(round) / (round < slowness.length ? slowness[round] : 1))
                .toList();
    }
}
