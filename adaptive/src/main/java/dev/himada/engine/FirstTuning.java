package dev.himada.engine;

import dev.himada.tune.Cancelled;
import dev.himada.tune.Contender;
import dev.himada.tune.Effort;
import dev.himada.tune.Tuner;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** Gives each bucket its first measurement: those that the program uses, then those of the start-up list. */
final class FirstTuning {
    private final Backends backends;
    private final Router router;
    private final Rules rules;
    private final Selector selector;
    private final Measurer measurer;
    private final Runnable checkpoint;
    private final Deque<Route<?>> queue = new ArrayDeque<>();
    private final Deque<Route<?>> firstPass = new ArrayDeque<>();
    private final Deque<Route<?>> secondPass = new ArrayDeque<>();
    private long startupNanos;

    FirstTuning(
            Backends backends, Router router, Rules rules, Selector selector, Measurer measurer, Runnable checkpoint) {
        this.backends = backends;
        this.router = router;
        this.rules = rules;
        this.selector = selector;
        this.measurer = measurer;
        this.checkpoint = checkpoint;
    }

    /** Plans the start-up tuning. Vector API code is slow to warm, so it waits for a second pass. */
    void planStartup(Duration budget) {
        startupNanos = budget.toNanos();
        if (startupNanos > 0) {
            firstPass.addAll(Startup.routes(router));
            secondPass.addAll(firstPass);
        }
    }

    /** Does the most urgent piece of work. Returns false if there is none. */
    boolean step() {
        return stepUsed() || stepStartup();
    }

    /** Does one piece of work for the buckets in use. Each gets a fast default before any is raced. */
    boolean stepUsed() {
        Route<?> fresh = router.pending.poll();
        if (fresh != null) {
            queue.add(fresh);
            improveDefault(fresh);
            return true;
        }
        Route<?> route = queue.poll();
        if (route != null) {
            measure(route, true, Effort.NORMAL, checkpoint);
        }
        return route != null;
    }

    private boolean stepStartup() {
        boolean second = firstPass.isEmpty();
        Route<?> route = (second ? secondPass : firstPass).poll();
        if (route == null || startupNanos <= 0) {
            return false;
        }
        long deadline = System.nanoTime() + startupNanos;
        try {
            measure(route, second, Effort.QUICK, () -> {
                checkpoint.run();
                if (System.nanoTime() - deadline > 0) {
                    throw new Cancelled();
                }
            });
        } catch (Cancelled e) {
            checkpoint.run();
        } finally {
            startupNanos = deadline - System.nanoTime();
        }
        return true;
    }

    private <K> void improveDefault(Route<K> route) {
        backends.openAll();
        if (rules.options(route).isEmpty()) {
            Contender<K> likeliest = rules.guess(route, false);
            if (likeliest.needsCompiling()) {
                measurer.prepare(route, List.of(likeliest), checkpoint);
            } else {
                likeliest.verify(route.storage, checkpoint);
            }
            selector.enforceQuarantine(route.lineup);
            selector.select(route);
        }
    }

    /** Races the variants that have no timing yet, beside the champion if there is one. */
    private <K> void measure(Route<K> route, boolean withVectorApi, Effort effort, Runnable limit) {
        backends.openAll();
        List<Contender<K>> field = new ArrayList<>(rules.allowed(route));
        field.removeIf(one -> route.entered.contains(one.name()) || (one.needsCompiling() && !withVectorApi));
        if (field.isEmpty()) {
            return;
        }
        if (route.champion != null) {
            field.add(route.lineup.named(route.champion));
        }
        try {
            Tuner.Result result = measurer.race(route, field, effort, limit);
            field.forEach(contender -> route.entered.add(contender.name()));
            route.merge(result.timings());
            route.extrapolated = result.extrapolated();
            route.liveRace = null;
            selector.crown(route);
        } catch (OutOfMemoryError e) {
            Log.debug("No memory to tune " + route.family + " " + route.label() + "; it keeps its default");
        } finally {
            selector.enforceQuarantine(route.lineup);
        }
    }
}
