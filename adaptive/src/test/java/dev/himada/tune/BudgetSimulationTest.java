package dev.himada.tune;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import dev.himada.Snapshot;
import dev.himada.dispatch.Bucket;
import dev.himada.internal.Traits;
import dev.himada.settings.Setting;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What background work is done, and what is not, in programs that never call {@code tune}. Ticks are seconds. */
class BudgetSimulationTest {
    private static final Traits WIDE = new Traits(Traits.Code.NATIVE, 512, 1, false);
    private static final Traits MIDDLE = new Traits(Traits.Code.NATIVE, 256, 1, false);
    private static final Traits VECTOR = new Traits(Traits.Code.VECTOR_API, 512, 1, false);

    @TempDir
    Path home;

    /** The middle variant is the faster, against the prediction. */
    private Simulation machine(Map<Setting, String> settings) {
        return new Simulation(
                home,
                1,
                settings,
                Map.of("opencl-wide", WIDE, "opencl-middle", MIDDLE, "opencl-vector", VECTOR),
                (variant, tick) -> variant.equals("opencl-middle") ? 100 : 150);
    }

    @Test
    void aBucketThatHasCostLessThanARaceRunsItsPredictionAndIsNotRaced() {
        Simulation run = machine(Map.of());
        run.program = tick -> Map.of(1000, 1e-5, 100_000, 1e-4, 4_000_000, 1e-4);

        assertThat(run.run(120).races()).isZero();
        assertThat(run.selected()).isEqualTo("opencl-wide");
        assertThat(run.bucket(1000).state()).isEqualTo(Bucket.State.PREDICTED);
    }

    @Test
    void aJobOfAFewSecondsIsNotDisturbedAndALongerOneGetsTheBestVariant() {
        Simulation run = machine(Map.of());
        run.program = tick -> Map.of(4000, 1.0);

        assertThat(run.run(3).races()).isZero();
        assertThat(run.run(4).selected(4000)).isEqualTo("opencl-middle");
        assertThat(run.bucket(4000).state()).isEqualTo(Bucket.State.MEASURED);
        assertThat(run.reasons("startup")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(ints = {2, 3, 6, 16})
    @Execution(ExecutionMode.CONCURRENT)
    void aBusyProgramGetsTheBestNumberOfThreadsWithinTenSeconds(int best) {
        Simulation run = new Simulation(
                home,
                best,
                Map.of(Setting.BUDGET, "0.0001"),
                Map.of("opencl-wide", WIDE, Simulation.THREADED, WIDE.withThreads(16)),
                (variant, tick) ->
                        50.0 * best / Simulation.threads(variant, 16) + 50.0 * Simulation.threads(variant, 16) / best);
        run.noise = 0.02;
        run.program = tick -> Map.of(60_000, 1.0);
        assertThat(Simulation.threads(run.run(10).selected(60_000), 16)).isEqualTo(best);
        assertThat(run.run(60).bucket(60_000).timings()).as("the search ends").hasSizeLessThan(9);
    }

    @Test
    void aLiveRaceThatGetsNoMoreCallsDoesNotMakeALightProgramBusy() {
        Simulation run = machine(Map.of(Setting.BUDGET, "0.001"));
        run.raceNanos = 5_000_000_000L;
        run.program = tick -> Map.of(4_000_000, 0.05);
        while (run.bucket(4_000_000).state() != Bucket.State.RACING) {
            run.run(1);
        }
        run.program = tick -> Map.of(2000, 0.05, 4000, 0.05);
        assertThat(run.run(100).scratchRaces)
                .as("the first has used the budget up")
                .hasSize(1);
    }

    @Test
    void aPinnedBucketHasNotLeftItsFirstChoiceWhateverTheProfileSays() {
        machine(Map.of(Setting.PERSIST, "true")).tune(1000);
        Simulation run = machine(Map.of(Setting.PIN, "dot.f32=opencl-wide")).run(2);
        assertThat(run.bucket(1000).measurement().winner()).isEqualTo("opencl-middle");
        assertThat(run.bucket(1000).account().leftFirstChoice()).isFalse();
    }

    @Test
    void aQuotaOfAQuarterOfACoreLeavesAQuarterOfTheBudget() {
        Simulation run = machine(Map.of(Setting.DRIFT_OBSERVATIONS, "1"));
        run.cores = 0.25;
        run.raceNanos = 100_000_000;
        run.program = tick -> Map.of(2000, 0.02, 4000, 0.02, 8000, 0.02, 16_000, 0.02);
        long firstMinute = run.run(60).spentNanos();
        assertThat((run.run(1200).spentNanos() - firstMinute) / 1200e9).isBetween(0.0005, 0.0016);
    }

    @Test
    void aLateFirstRaceIsNotLoggedAsPartOfTheStart() {
        Simulation run = machine(Map.of());
        run.program = tick -> tick < 40 ? Map.of() : Map.of(4000, 1.0);
        assertThat(run.run(50).reasons("startup")).isEmpty();
        assertThat(run.reasons("online")).singleElement().asString().contains("first race", "x faster");
    }

    @Test
    void theAccountHasTheSavingOverTheFirstChoice() {
        Simulation run = machine(Map.of());
        run.counting = true;
        run.program = tick -> Map.of(4_000_000, 0.6);
        Snapshot.Bucket bucket = run.run(50).runtime.snapshot().buckets().getFirst();
        assertThat(bucket.firstChoice()).isEqualTo("opencl-wide");
        assertThat(bucket.leftFirstChoice()).isTrue();
        assertThat(bucket.races()).isEqualTo(run.races()).isPositive();
        assertThat((double) bucket.time().toNanos()).isCloseTo(run.actual, withinPercentage(3));
        assertThat((double) bucket.savedOverFirstChoice().toNanos())
                .isCloseTo(1.5 * run.clairvoyant - run.actual, withinPercentage(25));
        assertThat(bucket.plainJavaEstimated()).isTrue();
    }

    @Test
    void theBucketWithMostOfTheProgramsTimeIsRacedFirst() {
        Simulation run = machine(Map.of());
        run.raceNanos = 400_000_000;
        run.program = tick -> Map.of(2000, 0.1, 4000, 0.6, 8000, 0.25);

        assertThat(run.run(30).scratchRaces)
                .startsWith("dot.f32 heap:2^12 4000", "dot.f32 heap:2^13 8000", "dot.f32 heap:2^11 2000");
    }

    @ParameterizedTest
    @ValueSource(doubles = {0, 0.001, 0.005})
    void aProgramThatWantsEndlessRacesGetsItsShareAndNoMore(double share) {
        Simulation run = machine(Map.of(Setting.BUDGET, Double.toString(share), Setting.DRIFT_OBSERVATIONS, "1"));
        run.raceNanos = 100_000_000;
        run.program = tick -> Map.of(2000, 0.02, 4000, 0.02, 8000, 0.02, 16_000, 0.02);

        long firstMinute = run.run(60).spentNanos();
        assertThat(firstMinute / 60e9).isLessThanOrEqualTo(20 * share);
        assertThat((run.run(1200).spentNanos() - firstMinute) / 1200e9).isLessThanOrEqualTo(1.2 * share);
        assertThat(firstMinute > 0).isEqualTo(share > 0);
    }

    @Test
    void longCallsAreRacedOnTheProgramsOwnAndVectorCodeThatCannotWinIsNeverWarmed() {
        Simulation run = machine(Map.of());
        run.program = tick -> Map.of(4_000_000, 0.9);

        assertThat(run.run(60).selected(4_000_000)).isEqualTo("opencl-middle");
        assertThat(run.scratchRaces).isEmpty();
        assertThat(run.warmUps).isZero();
    }

    @Test
    void aRaceAgainUsesTheShapeThatTheProgramUsesNow() {
        Simulation run = machine(Map.of(Setting.DRIFT_OBSERVATIONS, "50000"));
        run.program = tick -> Map.of(tick < 10 ? 2100 : 4000, 0.1);

        assertThat(run.run(200).scratchRaces)
                .startsWith("dot.f32 heap:2^12 2100")
                .endsWith("dot.f32 heap:2^12 4000");
    }

    @Test
    void theStartUpBenchmarkWaitsForTheBucketsInUseAndForAnIdleMachine() {
        Simulation run = machine(Map.of(Setting.STARTUP_BUDGET, "3s"));
        run.program = tick -> tick < 20 ? Map.of(4000, 1.0) : Map.of();

        assertThat(run.run(20).scratchRaces).isNotEmpty().containsOnly("dot.f32 heap:2^12 4000");
        assertThat(run.run(20).scratchRaces).contains("dot.f32 heap:2^10 1024", "matmul.f64 heap:square:2^24 256");
    }

    @Test
    void aFrozenEngineRunsItsPredictionAndNeverRaces() {
        Simulation run = machine(Map.of(Setting.FROZEN, "true"));
        run.program = tick -> Map.of(4000, 0.5);

        assertThat(run.run(100).races()).isZero();
        assertThat(run.selected(4000)).isEqualTo("opencl-wide");
    }

    @Test
    void vectorCodeThatABusyCompilerLeftColdIsTriedAgain() {
        Simulation run = new Simulation(home, 1, Map.of(), Map.of("opencl-vector", VECTOR), (variant, tick) -> 100);
        run.program = tick -> Map.of(4000, 0.01);
        run.compilerBusy = true;

        assertThat(run.run(20).selected(4000)).isEqualTo("scalar");
        assertThat(run.warmUps).as("attempts, which back off").isBetween(2, 6);
        run.compilerBusy = false;
        assertThat(run.run(40).selected(4000)).isEqualTo("opencl-vector");
    }

    @Test
    void anEstimateNeverTakesABucketFromAMeasuredVariant() {
        Simulation run = machine(Map.of());
        run.estimates = Map.of("opencl-wide", 1.0);

        assertThat(run.tune(1000).selected()).isEqualTo("opencl-middle");
    }

    @Test
    void anExtrapolatedWinnerIsCorrectedOnLiveCalls() {
        // The wide variant wins only the race at a smaller shape, which is over before the first tick.
        Simulation run = new Simulation(
                home,
                1,
                Map.of(),
                Map.of("opencl-wide", WIDE, "opencl-middle", MIDDLE),
                (variant, tick) -> variant.equals("opencl-middle") ? 100 : tick == 0 ? 70 : 150);
        run.extrapolating = true;
        run.program = tick -> tick == 0 ? Map.of() : Map.of(4_000_000, 0.9);

        assertThat(run.tune(4_000_000).selected(4_000_000)).isEqualTo("opencl-wide");
        assertThat(run.bucket(4_000_000).state()).isEqualTo(Bucket.State.PROVISIONAL);
        assertThat(run.run(30).selected(4_000_000)).isEqualTo("opencl-middle");
        assertThat(run.bucket(4_000_000).state()).isEqualTo(Bucket.State.MEASURED);
        assertThat(run.reasons("online")).singleElement().asString().contains("timed on live calls");
        assertThat(run.scratchRaces).isEmpty();
    }

    @Test
    void aCheckThatLackedMemoryIsMadeAgainWithoutATune() {
        Simulation run = new Simulation(
                home, 1, Map.of(Setting.FROZEN, "true"), Map.of("opencl-wide", WIDE), (variant, tick) -> 100);
        run.starved = true;

        assertThat(run.run(10).selected()).isEqualTo("scalar");
        run.starved = false;
        assertThat(run.run(20).selected()).isEqualTo("opencl-wide");
    }
}
