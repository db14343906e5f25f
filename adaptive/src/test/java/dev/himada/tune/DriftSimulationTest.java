package dev.himada.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.AdaptationEvent;
import dev.himada.internal.Traits;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Ticks are seconds here, so 3,600 are an hour. */
class DriftSimulationTest {
    @TempDir
    Path home;

    /** The wide variant starts a third ahead of the middle one, and is then slowed by a factor that depends on time. */
    private Simulation slowing(long seed, IntFunction<Double> factor) {
        return Simulation.tuned(home, seed, Map.of(), (variant, tick) -> switch (variant) {
            case "opencl-wide" -> 1000 * factor.apply(tick);
            case "opencl-middle" -> 1350;
            default -> 2200;
        });
    }

    private static void assertNearClairvoyant(Simulation run) {
        assertThat(run.frozen / run.clairvoyant)
                .as("the cost of never switching")
                .isGreaterThanOrEqualTo(1.3);
        assertThat(run.actual / run.clairvoyant)
                .as("the cost of the policy: %s", run.events)
                .isLessThanOrEqualTo(1.05);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void followsAStep(long seed) {
        Simulation run = slowing(seed, tick -> tick < 600 ? 1.0 : 3.0).run(1800);
        assertNearClairvoyant(run);
        assertThat(run.reasons("online")).singleElement().asString().contains("drift");
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void followsARamp(long seed) {
        assertNearClairvoyant(slowing(seed, tick -> 1 + tick / 900.0).run(1800));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void returnsToAVariantThatRecovers(long seed) {
        Simulation run = slowing(seed, tick -> tick / 600 % 2 == 1 ? 3.0 : 1.0).run(3000);
        assertNearClairvoyant(run);
        assertThat(run.reasons("online")).hasSize(4);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5})
    void followsAStepAmidNoiseAndShiftingSizesOnFewSamples(long seed) {
        Simulation run = slowing(seed, tick -> tick < 600 ? 1.0 : 3.0);
        run.noise = 0.12;
        run.program = tick -> Map.of(tick / 50 % 2 == 0 ? 1000 : 520, 0.005);
        assertNearClairvoyant(run.run(1800));
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10})
    void anHourOfNoiseBetweenNearEqualsChangesNothing(long seed) {
        Simulation run = Simulation.tuned(
                home, seed, Map.of(), (variant, tick) -> 1000 + 10 * Simulation.VARIANTS.indexOf(variant));
        run.noise = 0.1;
        assertThat(run.run(3600).reasons("online")).isEmpty();
        assertThat(run.races()).as("races, which back off").isBetween(1L, 120L);
    }

    /** While its bounds fail, a narrow screen takes only a little longer than the one that it falls back on. */
    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void leavesBoundsThatTheDataDefeatsAndReturnsWhenItChanges(long seed) {
        Traits wide = new Traits(Traits.Code.NATIVE, 512, 1, false).withBounds(32);
        Map<String, Traits> variants =
                Map.of("opencl-f32", wide, "opencl-int8", wide.withSpeedup(4).withBounds(8));
        IntPredicate defeated = tick -> tick >= 20 && tick < 300;
        Simulation run = new Simulation(
                home,
                seed,
                Map.of(),
                variants,
                (variant, tick) -> variant.equals("opencl-f32") ? 3000 : defeated.test(tick) ? 3060 : 1000);
        run.program = tick -> Map.of(1 << 20, 0.5);
        run.misfit = (variant, tick) -> variant.equals("opencl-int8") && defeated.test(tick);

        assertThat(run.run(20).selected(1 << 20)).isEqualTo("opencl-int8");
        assertThat(run.run(15).selected(1 << 20)).isEqualTo("opencl-f32");
        assertThat(run.run(265).selected(1 << 20)).isEqualTo("opencl-f32");
        assertThat(run.run(20).selected(1 << 20)).isEqualTo("opencl-int8");
        assertThat(run.events.stream().filter(event -> !event.kernelBefore().equals(event.kernelAfter())))
                .extracting(AdaptationEvent::reason)
                .satisfiesExactly(
                        left -> assertThat(left).contains("rule out too little"),
                        returned -> assertThat(returned).contains("the data has changed"));
    }

    @Test
    void aChangeOfSizeIsNotDrift() {
        Simulation run = slowing(1, tick -> 1.0);
        run.noise = 0;
        run.program = tick -> Map.of(tick < 100 ? 520 : 1024, 0.01);
        assertThat(run.run(400).races()).isZero();
    }

    @Test
    void measuresAgainAfterEnoughObservationsButNeverWhenIdle() {
        Simulation run = slowing(1, tick -> 1.0);
        run.noise = 0;
        assertThat(run.run(490).races()).isZero();
        assertThat(run.run(40).races()).isOne();
        run.program = tick -> Map.of();
        assertThat(run.run(5000).races()).isOne();
    }

    @Test
    void dearRacesStayUnderOnePercentOfTheTime() {
        Simulation run = slowing(1, tick -> tick / 15 % 2 == 0 ? 1.0 : 3.0);
        run.raceNanos = 2_000_000_000L;
        assertThat(run.run(3600).spentNanos() / 3600e9).isBetween(0.001, 0.01);
    }
}
