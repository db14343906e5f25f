package dev.himada.engine;

import dev.himada.race.Cancelled;
import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.settings.Settings;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Brings each bucket to its first measured choice: those that the program uses, then those of the start-up list. */
final class FirstTuning {
    private final Settings settings;
    private final Backends backends;
    private final Router router;
    private final Rules rules;
    private final Referee referee;
    private final Recall recall;
    private final Runnable checkpoint;
    private final Deque<Route<?>> queue = new ArrayDeque<>();
    private final Set<String> idlePins = new HashSet<>();
    private @Nullable Deque<Consumer<Runnable>> startup;
    private long startupNanos;

    FirstTuning(
            Settings settings,
            Backends backends,
            Router router,
            Rules rules,
            Referee referee,
            Recall recall,
            Runnable checkpoint) {
        this.settings = settings;
        this.backends = backends;
        this.router = router;
        this.rules = rules;
        this.referee = referee;
        this.recall = recall;
        this.checkpoint = checkpoint;
        this.startupNanos = settings.startupBudget.toNanos();
    }

    /** Does one piece of work for the buckets in use, if there is any. Each gets a fast default before any is raced. */
    boolean stepUsed() {
        Route<?> fresh = router.pending.poll();
        if (fresh != null) {
            queue.add(fresh);
            prepareFavourite(fresh, checkpoint);
            return true;
        }
        Route<?> route = queue.poll();
        if (route != null) {
            complete(route);
        }
        return route != null;
    }

    /** Queues the buckets in use whose first race failed, for lack of memory or otherwise. */
    void retryUnmeasured() {
        for (Route<?> route : router.routes()) {
            if (route.used
                    && !route.decided
                    && !settings.frozen
                    && !queue.contains(route)
                    && !router.pending.contains(route)) {
                queue.add(route);
            }
        }
    }

    /** Does one piece of the start-up tuning, if any is left and the budget allows. */
    boolean stepStartup() {
        if (startupNanos <= 0) {
            return false;
        }
        long deadline = System.nanoTime() + startupNanos;
        if (startup == null) {
            startup = planStartup();
        }
        Consumer<Runnable> step = startup.poll();
        try {
            if (step != null) {
                step.accept(() -> {
                    checkpoint.run();
                    if (System.nanoTime() - deadline > 0) {
                        throw new Cancelled();
                    }
                });
            }
        } catch (Cancelled e) {
            checkpoint.run();
        } finally {
            startupNanos = step == null ? 0 : deadline - System.nanoTime();
        }
        return step != null;
    }

    /** Saved winners are made ready first. Vector API code is slow to warm, so it waits for a second pass. */
    private Deque<Consumer<Runnable>> planStartup() {
        backends.openCpu();
        Deque<Consumer<Runnable>> steps = new ArrayDeque<>();
        for (Route<?> route : Startup.saved(router, recall.entries())) {
            // A bucket that might go to a GPU waits for its first call, lest a profile alone start one.
            if (!rules.wantsDevice(route)) {
                recall.restore(route);
                steps.add(limit -> prepareFavourite(route, limit));
            }
        }
        List<Route<?>> unknown = settings.frozen
                ? List.of()
                : Startup.routes(router).stream()
                        .filter(route -> !route.decided)
                        .toList();
        unknown.forEach(route -> steps.add(limit -> raceNewcomers(route, false, Effort.QUICK, limit)));
        unknown.forEach(route -> steps.add(limit -> raceNewcomers(route, true, Effort.QUICK, limit)));
        return steps;
    }

    /** Readies the one variant most likely to run: the pinned one, the saved winner, or else a guess. */
    private <K> void prepareFavourite(Route<K> route, Runnable limit) {
        backends.openCpu();
        boolean startsDevice = rules.wantsDevice(route) && !backends.deviceProbed();
        Contender<K> interim = rules.guess(route, false);
        if (startsDevice || (route.used && !recall.loaded() && !interim.needsCompiling())) {
            // Calls need a fast kernel while a GPU starts, and while the classes that read a profile load.
            ready(route, interim, limit);
        }
        if (startsDevice) {
            backends.openDevice();
        }
        checkPin(route);
        recall.restore(route);
        Contender<K> guess = rules.guess(route, false);
        Contender<K> favourite = rules.allowed(route).stream()
                .filter(one -> one.name().equals(route.champion) && !rules.pinned(route, guess.name()))
                .findAny()
                .orElse(guess);
        ready(route, favourite, limit);
    }

    /** A pin cannot be checked at the start, before the back ends have loaded, and may be meant for other machines. */
    private void checkPin(Route<?> route) {
        String pin = settings.pins.get(route.family.name());
        if (pin != null
                && route.lineup.contenders().stream().noneMatch(one -> rules.pinned(route, one.name()))
                && idlePins.add(route.family.name())) {
            Log.warn("himada.pin asks for " + pin + ", but " + route.family + " has no such variant here");
        }
    }

    private <K> void ready(Route<K> route, Contender<K> favourite, Runnable limit) {
        if (!favourite.needsCompiling()) {
            // Warming would only delay it: such code is fast enough from its first call.
            favourite.verify(route.storage, limit);
        }
        referee.prepare(route, favourite.needsCompiling() ? List.of(favourite) : List.of(), limit);
    }

    /** Measures what has not been, and readies the rest so that heat or a quarantine can switch to it at once. */
    private <K> void complete(Route<K> route) {
        if (!settings.frozen) {
            raceNewcomers(route, true, Effort.NORMAL, checkpoint);
        }
        List<Contender<K>> waiting = rules.allowed(route).stream()
                .filter(one -> route.timings.containsKey(one.name()) && !one.ready(route.storage))
                .toList();
        if (!waiting.isEmpty()) {
            referee.prepare(route, waiting, checkpoint);
        }
        referee.review(route);
    }

    /** Races the variants that have no timing yet, beside the champion if there is one. */
    private <K> void raceNewcomers(Route<K> route, boolean withVectorApi, Effort effort, Runnable limit) {
        List<Contender<K>> field = new ArrayList<>(rules.allowed(route));
        field.removeIf(one -> route.entered.contains(one.name()) || (one.needsCompiling() && !withVectorApi));
        if (field.isEmpty()) {
            return;
        }
        rules.allowed(route).stream()
                .filter(one -> one.name().equals(route.champion) && !field.contains(one))
                .forEach(field::add);
        if (route.decided) {
            referee.challenge(route, field, "new variants", limit);
        } else {
            referee.open(route, field, effort, limit);
        }
    }
}
