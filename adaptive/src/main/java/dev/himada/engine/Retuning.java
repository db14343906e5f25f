package dev.himada.engine;

import dev.himada.call.Selection;
import dev.himada.policy.Budget;
import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.policy.Watch;
import dev.himada.settings.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Watches the timings of the buckets in use, and measures them again when they give cause. */
final class Retuning {
    /** A deposed champion is worth another look while its best time is this far ahead of the present one's. */
    private static final double HOPE = 1.1;

    /** What timing a live call adds to it. */
    private static final double CLOCK_NANOS = 40;

    private final Settings settings;
    private final Router router;
    private final Rules rules;
    private final Referee referee;
    private final Measurer measurer;
    private final Runnable checkpoint;
    private final Watch.Limits limits;
    private final Budget budget = new Budget();
    private final Map<Route<?>, Followed> followed = new HashMap<>();
    private long tick;

    private static final class Followed {
        final Watch watch;

        @Nullable
        Selection<?> selection;

        Followed(Watch watch) {
            this.watch = watch;
        }
    }

    Retuning(Settings settings, Router router, Rules rules, Referee referee, Measurer measurer, Runnable checkpoint) {
        this.settings = settings;
        this.limits = new Watch.Limits(settings.driftThreshold, settings.driftSamples, settings.driftObservations);
        this.router = router;
        this.rules = rules;
        this.referee = referee;
        this.measurer = measurer;
        this.checkpoint = checkpoint;
    }

    /** Takes in one tick's samples. Those taken while hot say nothing of a cool machine, and are dropped. */
    void tick(boolean hot) {
        tick++;
        budget.earn(settings.interval.toNanos());
        List<Route<?>> routes = new ArrayList<>(router.routes());
        // No bucket may be the one that always finds the budget spent.
        Collections.rotate(routes, (int) tick);
        for (Route<?> route : routes) {
            Route.Choice<?> choice = route.choice;
            if (!route.used
                    || !route.decided
                    || choice == null
                    || choice.selection().fresh() == 0) {
                continue;
            }
            List<Option> options = rules.options(route);
            Option running = Policy.named(options, choice.contender().name()).orElse(null);
            if (hot || running == null || options.size() < 2 || rules.pinned(route, running.name())) {
                choice.selection().drain();
            } else if (route.extrapolated && !route.takenHot) {
                referee.stepLiveRace(route);
            } else {
                watch(route, choice.selection(), running, options);
            }
        }
    }

    private <K> void watch(Route<K> route, Selection<?> selection, Option running, List<Option> options) {
        Followed state = followed.computeIfAbsent(route, key -> new Followed(new Watch(limits)));
        if (state.selection != selection) {
            state.selection = selection;
            state.watch.follow((running.nanos() + CLOCK_NANOS) / Selection.units(route.shape.work()));
        }
        state.watch.observe(selection.fresh(), selection.drain());
        if (route.formerBest == null || running.nanos() < route.formerBest.nanos()) {
            route.formerBest = running;
        }
        boolean hopeful =
                !running.name().equals(route.formerBest.name()) && running.nanos() > HOPE * route.formerBest.nanos();
        Optional<String> trigger = route.takenHot
                ? Optional.of("last measured while hot")
                : state.watch.due(tick, Policy.lead(options, running), hopeful);
        if (trigger.isPresent() && budget.available()) {
            long start = measurer.nanoTime();
            boolean switched = false;
            try {
                switched = referee.challenge(route, rules.allowed(route), trigger.get(), checkpoint);
            } finally {
                budget.spend(measurer.nanoTime() - start);
                state.watch.measured(tick, switched);
            }
        }
    }
}
