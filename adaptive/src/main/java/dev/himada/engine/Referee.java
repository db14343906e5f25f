package dev.himada.engine;

import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.race.Tuner;
import java.util.List;
import java.util.Locale;

/** Runs the races of a route, and decides what their results change. */
final class Referee {
    private final Router router;
    private final Rules rules;
    private final Selector selector;
    private final Measurer measurer;
    private final Climate climate;
    private final Recall recall;

    Referee(Router router, Rules rules, Selector selector, Measurer measurer, Climate climate, Recall recall) {
        this.router = router;
        this.rules = rules;
        this.selector = selector;
        this.measurer = measurer;
        this.climate = climate;
        this.recall = recall;
    }

    /** Makes variants ready for calls without racing them, and routes to the best of what is then ready. */
    <K> void prepare(Route<K> route, List<Contender<K>> field, Runnable checkpoint) {
        try {
            measurer.prepare(route, field, checkpoint);
        } catch (OutOfMemoryError e) {
            Log.debug("No memory to check the variants of " + route.family);
        } finally {
            selector.enforceQuarantine(route);
        }
        selector.select(route, null);
    }

    /** Deposes a saved champion that the saved timings clearly beat, as when a run with fewer back ends chose it. */
    void review(Route<?> route) {
        List<Option> options = rules.options(route);
        if (Policy.named(options, route.champion)
                .filter(saved -> Policy.beats(Policy.fastest(options), saved))
                .isPresent()) {
            selector.crown(route, Cause.online("faster by the saved timings"));
            recall.remember(route);
        }
    }

    /** Races variants, and gives the bucket to the fastest. For a bucket's first choice, and for explicit tuning. */
    <K> void open(Route<K> route, List<Contender<K>> field, Effort effort, Runnable checkpoint) {
        if (race(route, field, effort, checkpoint)) {
            String detail = "fastest of " + rules.options(route).size();
            selector.crown(route, route.decided ? Cause.online("tuned again, " + detail) : Cause.startup(detail));
            recall.remember(route);
        }
    }

    /**
     * Races variants against the champion, who loses the bucket only by a clear margin in two races running. An
     * extrapolated race decides nothing: the live race that follows it does.
     *
     * @return whether the champion changed
     */
    <K> boolean challenge(Route<K> route, List<Contender<K>> field, String trigger, Runnable checkpoint) {
        if (!race(route, field, Effort.NORMAL, checkpoint)) {
            return false;
        }
        List<Option> options = rules.options(route);
        Option champion = Policy.named(options, route.champion).orElse(null);
        boolean switched = false;
        if (champion == null) {
            selector.crown(route, Cause.online(trigger));
        } else if (!route.extrapolated && Policy.beats(Policy.fastest(options), champion)) {
            switched = confirm(route, Policy.fastest(options).name(), champion.name(), trigger, checkpoint);
        }
        recall.remember(route);
        return switched;
    }

    private <K> boolean confirm(
            Route<K> route, String challenger, String champion, String trigger, Runnable checkpoint) {
        boolean raced = race(
                route,
                List.of(route.lineup.named(champion), route.lineup.named(challenger)),
                Effort.NORMAL,
                checkpoint);
        Option winner = Policy.named(rules.options(route), challenger).orElse(null);
        Option loser = Policy.named(rules.options(route), champion).orElse(null);
        if (!raced || winner == null || loser == null || !Policy.beats(winner, loser)) {
            return false;
        }
        route.champion = challenger;
        selector.select(
                route,
                Cause.online(String.format(
                        Locale.ROOT, "%s, confirmed %.2fx faster", trigger, loser.nanos() / winner.nanos())));
        return true;
    }

    private <K> boolean race(Route<K> route, List<Contender<K>> field, Effort effort, Runnable checkpoint) {
        try {
            Tuner.Result result = measurer.race(route, field, effort, checkpoint);
            field.forEach(contender -> route.entered.add(contender.name()));
            boolean whole = field.containsAll(rules.allowed(route));
            route.takenHot = climate.hot() || (route.takenHot && !whole);
            route.merge(result.timings());
            route.extrapolated = result.extrapolated();
            route.liveRace = null;
            return true;
        } catch (OutOfMemoryError e) {
            Log.debug("No memory to tune " + route.family + " " + route.label() + "; it keeps its choice");
            return false;
        } finally {
            selector.enforceQuarantine(route);
        }
    }

    /** Opens a live race for a route whose timings cannot be taken at its own size, or moves it one step on. */
    <K> void stepLiveRace(Route<K> route) {
        LiveRace<K> race = route.liveRace != null ? route.liveRace : new LiveRace<>(route, rules.options(route));
        String next = race.step();
        route.liveRace = next == null ? null : race;
        if (next == null) {
            route.merge(race.timings());
            route.extrapolated = false;
            List<Option> options = rules.options(route);
            Cause cause = Cause.online("timed on live calls");
            if (Policy.named(options, route.champion)
                    .filter(old -> !Policy.beats(Policy.fastest(options), old))
                    .isPresent()) {
                selector.select(route, cause);
            } else {
                selector.crown(route, cause);
            }
            recall.remember(route);
        } else if (next.equals(route.settledOn)) {
            selector.select(route, null);
        } else {
            router.publish(route, route.lineup.named(next), Reasons.ON_TRIAL);
        }
    }
}
