package dev.himada.engine;

import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.tune.Contender;
import java.util.List;
import java.util.Objects;

/** Turns a route's measurements into its choice. The order of the rules is quarantine, pin, speed. */
final class Selector {
    private final Router router;
    private final Rules rules;

    Selector(Router router, Rules rules) {
        this.router = router;
        this.rules = rules;
    }

    /** Makes the fastest ready variant the champion, and publishes what follows from that. */
    void crown(Route<?> route) {
        List<Option> options = rules.options(route);
        route.champion = options.isEmpty() ? null : Policy.fastest(options).name();
        select(route);
    }

    <K> void select(Route<K> route) {
        List<Option> options = rules.options(route);
        List<Option> pinned = options.stream()
                .filter(option -> rules.pinned(route, option.name()))
                .toList();
        if (options.isEmpty()) {
            router.guess(route);
        } else if (!pinned.isEmpty()) {
            router.publish(route, route.lineup.named(Policy.fastest(pinned).name()), Reasons.PINNED);
        } else {
            if (options.stream().noneMatch(option -> option.name().equals(route.champion))) {
                route.champion = Policy.fastest(options).name();
            }
            router.publish(route, route.lineup.named(Objects.requireNonNull(route.champion)), Reasons.FASTEST);
        }
    }

    /** Moves an extrapolated route's live race one step on. */
    <K> void stepLiveRace(Route<K> route) {
        List<Option> options = rules.options(route);
        if (options.isEmpty() || options.stream().anyMatch(option -> rules.pinned(route, option.name()))) {
            return;
        }
        LiveRace<K> race = route.liveRace != null ? route.liveRace : new LiveRace<>(route, options);
        String next = race.step();
        route.liveRace = next == null ? null : race;
        if (next == null) {
            route.merge(race.timings());
            route.extrapolated = false;
            crown(route);
        } else if (!next.equals(route.champion)) {
            router.publish(route, route.lineup.named(next), Reasons.ON_TRIAL);
        } else {
            select(route);
        }
    }

    /** Takes newly quarantined variants out of every bucket of their family. */
    void enforceQuarantine(Lineup<?> lineup) {
        for (Contender<?> contender : lineup.contenders()) {
            if (contender.quarantine() != null && lineup.reported.add(contender.name())) {
                Log.warn(contender.name() + " is quarantined for " + lineup.family + ": " + contender.quarantine());
                router.routes().stream()
                        .filter(route -> route.lineup == lineup && route.choice != null)
                        .forEach(this::select);
            }
        }
    }
}
