package dev.himada.engine;

import dev.himada.ThermalPolicy;
import dev.himada.policy.Option;
import dev.himada.policy.Policy;
import dev.himada.race.Contender;
import dev.himada.settings.Settings;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a route's measurements into its choice, and logs each change. The rules rank: quarantine, pin, heat, speed. */
final class Selector {
    private record Pick(String name, String reason) {}

    private final Router router;
    private final Rules rules;
    private final Climate climate;
    private final Journal journal;
    private final double maxSlowdown;

    Selector(Settings settings, Router router, Rules rules, Climate climate, Journal journal) {
        this.router = router;
        this.rules = rules;
        this.climate = climate;
        this.journal = journal;
        this.maxSlowdown =
                settings.thermalPolicy == ThermalPolicy.COOL ? Double.POSITIVE_INFINITY : settings.maxSlowdown;
    }

    /** Makes the fastest ready variant the champion, with no margin, and publishes what follows from that. */
    void crown(Route<?> route, Cause cause) {
        List<Option> options = rules.options(route);
        if (!options.isEmpty()) {
            route.champion = Policy.fastest(options).name();
            route.formerBest = null;
            select(route, cause);
        }
    }

    /** Publishes the choice that follows from the route as it stands. Without a cause, a change is not an event. */
    <K> void select(Route<K> route, @Nullable Cause cause) {
        String before = route.settledOn != null
                ? route.settledOn
                : rules.guess(route, true).name();
        List<Option> options = rules.options(route);
        if (options.isEmpty()) {
            route.settledOn = router.guess(route).contender().name();
            log(route, before, route.settledOn, cause);
            return;
        }
        boolean first = !route.decided && cause != null;
        Pick pick = pick(route, options, false);
        Pick actual = pick(route, options, climate.hot());
        router.publish(route, route.lineup.named(actual.name()), actual.reason());
        route.settledOn = actual.name();
        if (first) {
            route.decided = true;
            journal.record(route, before, pick.name(), Objects.requireNonNull(cause), climate.pressure());
            log(route, pick.name(), actual.name(), Cause.heat(true, climate.pressure()));
        } else if (cause == null && climate.hot() && !actual.name().equals(pick.name())) {
            log(route, before, actual.name(), Cause.heat(true, climate.pressure()));
        } else {
            log(route, before, actual.name(), cause);
        }
    }

    private void log(Route<?> route, String before, String after, @Nullable Cause cause) {
        if (cause != null && !before.equals(after)) {
            journal.record(route, before, after, cause, climate.pressure());
        }
    }

    private Pick pick(Route<?> route, List<Option> options, boolean hot) {
        List<Option> pinned = options.stream()
                .filter(option -> rules.pinned(route, option.name()))
                .toList();
        List<Option> field = pinned.isEmpty() ? options : pinned;
        // A champion from the profile may still be warming up. The fastest of the rest stands in until then.
        Option champion = Policy.named(field, route.champion).orElseGet(() -> Policy.fastest(field));
        if (!pinned.isEmpty()) {
            return new Pick(champion.name(), Reasons.PINNED);
        }
        Option coolest = hot
                ? Policy.coolest(
                        field.stream().map(option -> ranked(route, option)).toList(), maxSlowdown)
                : champion;
        return hot && coolest.heatRank() < ranked(route, champion).heatRank()
                ? new Pick(coolest.name(), Reasons.coolest(climate.pressure()))
                : new Pick(champion.name(), Reasons.FASTEST);
    }

    private Option ranked(Route<?> route, Option option) {
        return new Option(
                option.name(), option.nanos(), option.spread(), climate.heatRank(route.lineup.named(option.name())));
    }

    /** Acts on a change between hot and not. Buckets that no program has called are not worth an event. */
    void onHeatChange(Cause cause) {
        for (Route<?> route : router.routes()) {
            route.liveRace = null;
            if (route.used && route.decided) {
                select(route, cause);
            }
        }
    }

    /** Takes newly quarantined variants out of every bucket of their family. */
    void enforceQuarantine(Route<?> where) {
        for (Contender<?> contender : where.lineup.contenders()) {
            if (contender.quarantine() != null && where.lineup.reported.add(contender.name())) {
                Log.warn(contender.name() + " is quarantined for " + where.family + ": " + contender.quarantine());
                for (Route<?> route : router.routes()) {
                    if (route.lineup == where.lineup && (route == where || route.choice != null)) {
                        evict(route, contender, route == where);
                    }
                }
            }
        }
    }

    private void evict(Route<?> route, Contender<?> contender, boolean foundHere) {
        boolean ranIt = contender.name().equals(route.settledOn);
        select(route, null);
        if (ranIt || foundHere) {
            journal.record(
                    route,
                    contender.name(),
                    Objects.requireNonNull(route.settledOn),
                    Cause.quarantine(contender),
                    climate.pressure());
        }
    }
}
