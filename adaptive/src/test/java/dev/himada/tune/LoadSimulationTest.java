package dev.himada.tune;

import static org.assertj.core.api.Assertions.assertThat;

import dev.himada.dispatch.Bucket;
import dev.himada.internal.Traits;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.IntPredicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Long calls on a machine where threads halve their time, unless other work has the cores. Ticks are seconds. */
class LoadSimulationTest {
    private static final int LENGTH = 4_000_000;

    @TempDir
    Path home;

    private Simulation machine(long seed, IntPredicate loaded) {
        Simulation run = new Simulation(
                home,
                seed,
                Map.of(),
                Map.of(
                        "opencl-wide",
                        new Traits(Traits.Code.NATIVE, 512, 1, false),
                        Simulation.THREADED,
                        new Traits(Traits.Code.NATIVE, 512, 2, false)),
                (variant, tick) -> !variant.equals(Simulation.THREADED) ? 400 : loaded.test(tick) ? 600 : 200);
        run.loaded = loaded;
        run.program = tick -> Map.of(LENGTH, 0.9);
        return run;
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void loadThatComesAndGoesIsNotDrift(long seed) {
        Simulation run = machine(seed, tick -> tick / 5 % 2 == 1).tune(LENGTH).run(600);

        assertThat(run.reasons("online")).isEmpty();
        assertThat(run.actual / run.frozen).isLessThan(1.01);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2, 3})
    void aChoiceMadeUnderLastingLoadIsRevisitedWhenItEnds(long seed) {
        Simulation run = machine(seed, tick -> tick >= 30 && tick < 300).tune(LENGTH);

        assertThat(run.run(100).selected(LENGTH)).isEqualTo("opencl-wide");
        assertThat(run.bucket(LENGTH).state()).isEqualTo(Bucket.State.PROVISIONAL);
        assertThat(run.run(220).selected(LENGTH)).isEqualTo(Simulation.THREADED);
        assertThat(run.bucket(LENGTH).state()).isEqualTo(Bucket.State.MEASURED);
        assertThat(run.reasons("online"))
                .satisfiesExactly(
                        first -> assertThat(first).contains("lasting load"),
                        second -> assertThat(second).contains("the load has ended"));
    }

    @Test
    void aRaceOnScratchDataThatWasKeptFromTheCoresDoesNotDeposeThreads() {
        Simulation run = machine(1, tick -> tick < 1).tune(LENGTH);

        assertThat(run.selected(LENGTH)).isEqualTo(Simulation.THREADED);
        assertThat(run.bucket(LENGTH).state()).isEqualTo(Bucket.State.PROVISIONAL);
        assertThat(run.run(20).bucket(LENGTH).state()).isEqualTo(Bucket.State.MEASURED);
        assertThat(run.reasons("online")).isEmpty();
    }

    @Test
    void burstsThatNeverEndAreRacedAsOneLoad() {
        Simulation run = machine(1, tick -> tick % 2 == 0).run(60);
        assertThat(run.bucket(LENGTH).state()).isEqualTo(Bucket.State.PROVISIONAL);
    }

    @Test
    void aFirstChoiceThatLostInABadMomentGetsAnotherTurn() {
        Simulation run = new Simulation(
                home,
                1,
                Map.of(),
                Simulation.variants(),
                (variant, tick) ->
                        variant.endsWith("wide") ? (tick < 20 ? 300 : 150) : variant.endsWith("middle") ? 200 : 800);
        run.program = tick -> Map.of(LENGTH, 0.9);
        assertThat(run.run(19).selected(LENGTH)).isEqualTo("opencl-middle");
        assertThat(run.run(30).selected(LENGTH)).isEqualTo("opencl-wide");
        assertThat(run.reasons("online")).anyMatch(reason -> reason.contains("the first choice again"));
    }
}
