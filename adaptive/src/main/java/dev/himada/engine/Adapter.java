package dev.himada.engine;

import dev.himada.settings.Settings;

/** Everything that the adaptation thread does, free of that thread and its clock. */
final class Adapter {
    private final Backends backends;
    private final Router router;
    private final Selector selector;
    private final FirstTuning first;

    Adapter(Settings settings, Backends backends, Router router, Rules rules, Measurer measurer, Runnable checkpoint) {
        this.backends = backends;
        this.router = router;
        this.selector = new Selector(router, rules);
        this.first = new FirstTuning(backends, router, rules, selector, measurer, checkpoint);
        first.planStartup(settings.startupBudget);
    }

    /** Does one piece of the work that does not wait for a tick. Returns false if there is none. */
    boolean work() {
        return first.step();
    }

    void tick() {
        for (Route<?> route : router.routes()) {
            if (route.used && route.extrapolated) {
                selector.stepLiveRace(route);
            }
        }
    }

    /** Measures every bucket in use. */
    void tuneUsed() {
        backends.openAll();
        while (first.stepUsed()) {}
    }

    void finishStartup() {
        while (work()) {}
    }
}
