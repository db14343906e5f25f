package dev.himada.ops.search;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.internal.memory.Element;
import java.util.Comparator;
import java.util.List;
import java.util.Random;
import java.util.function.IntToDoubleFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TopKSelectorTest {
    private static final double[] AWKWARD = {
        Double.NaN,
        0.0,
        -0.0,
        1,
        Math.nextUp(1.0),
        -1,
        Double.POSITIVE_INFINITY,
        Double.NEGATIVE_INFINITY,
        Double.MIN_VALUE,
        -Double.MAX_VALUE
    };

    @ParameterizedTest
    @ValueSource(ints = {1, 2, 16, 17, 100, 999, 1000, 1500})
    void agreesWithASortWhateverTheOrder(int k) {
        Random random = new Random(k);
        List<IntToDoubleFunction> patterns = List.of(
                i -> i,
                i -> -i,
                unused -> 7,
                unused -> random.nextGaussian(),
                unused -> AWKWARD[random.nextInt(AWKWARD.length)]);
        TopKSelector selector = new TopKSelector();
        for (IntToDoubleFunction pattern : patterns) {
            double[] keys = IntStream.range(0, 1000).mapToDouble(pattern).toArray();
            // Ids may repeat, as they can in a list of candidates, and they reach the greatest int.
            int[] offered = random.ints(3000, 0, keys.length).toArray();
            selector.reset(k);
            for (int row : offered) {
                selector.offer(keys[row], Integer.MAX_VALUE - row);
            }
            int[] ids = new int[k];
            double[] scores = new double[k];

            assertThat(selector.drain(Element.F64, 1, ids, scores, 0)).isEqualTo(k);

            List<Integer> best = IntStream.of(offered)
                    .boxed()
                    .sorted(Comparator.<Integer>comparingDouble(row -> 0.0 - keys[row])
                            .thenComparing(row -> -row))
                    .limit(k)
                    .toList();
            assertThat(ids)
                    .isEqualTo(best.stream()
                            .mapToInt(row -> Integer.MAX_VALUE - row)
                            .toArray());
            assertThat(scores)
                    .isEqualTo(best.stream().mapToDouble(row -> keys[row]).toArray());
        }
    }
}
