package dev.himada.workloads;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import dev.himada.AdaptiveEngine;
import dev.himada.api.FloatMatrix;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class StatisticsWorkloadsTest {
    @TempDir
    Path home;

    @Test
    void kMeansFindsTwoGroups() {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            KMeans clustering = new KMeans(engine, FloatMatrix.of(new float[] {0, 10, 2, 12}, 4, 1), 2);
            assertThat(clustering.iterate()).isEqualTo(2);
            assertThat(clustering.iterate()).isEqualTo(1);
        }
    }

    /** This is example 15.6 of Hull's Options, Futures, and Other Derivatives. */
    @Test
    void blackScholesGivesTheTextbookPrices() {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            double[] call = new double[1];
            double[] put = new double[1];
            engine.formula(BlackScholes.FORMULA)
                    .bind()
                    .set("spot", new double[] {42})
                    .set("strike", 40)
                    .set("years", 0.5)
                    .set("rate", 0.1)
                    .set("volatility", 0.2)
                    .set("call", call)
                    .set("put", put)
                    .run();
            assertThat(new double[] {call[0], put[0]}).containsExactly(new double[] {4.76, 0.81}, within(0.005));
        }
    }

    @Test
    void oppositeColumnsHaveACovarianceOfMinusOneAndAConstantOneHasNone() {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            FloatMatrix data = FloatMatrix.of(new float[] {1001, 8, 5, 1003, 2, 5}, 2, 3);
            FloatMatrix result = Covariance.of(engine, data, data);
            assertThat(new float[] {result.get(0, 0), result.get(1, 0), result.get(2, 0)})
                    .containsExactly(1, -1, 0);
        }
    }

    @Test
    void ridgeShrinksTheWeightsOfOrthogonalColumns() {
        try (AdaptiveEngine engine = AdaptiveEngine.builder().home(home).start()) {
            FloatMatrix weights =
                    Ridge.fit(engine, FloatMatrix.of(new float[] {1, 0, 0, 2}, 2, 2), new int[] {1, 0}, 2, 4);
            assertThat(new float[] {weights.get(0, 0), weights.get(0, 1), weights.get(1, 0)})
                    .containsExactly(0, 0.2f, 0.25f);
        }
    }
}
