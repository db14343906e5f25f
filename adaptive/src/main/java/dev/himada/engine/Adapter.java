package dev.himada.engine;

import dev.himada.race.Contender;
import dev.himada.race.Effort;
import dev.himada.settings.Settings;
import dev.himada.spi.Shape;
import dev.himada.spi.device.DeviceFailure;
import java.util.Map;

/** Everything that the adaptation thread does, free of that thread and its clock. */
final class Adapter {
    /** The files are rewritten whole, so a burst of tuning writes them once in this long. */
    private static final long FLUSH_NANOS = 500_000_000;

    private static final int RETRY_TICKS = 300;

    private final Settings settings;
    private final Backends backends;
    private final Rules rules;
    private final Runnable checkpoint;
    private final Climate climate;
    private final Journal journal;
    private final Recall recall;
    private final Selector selector;
    private final Referee referee;
    private final FirstTuning first;
    private final Retuning retuning;
    private final Sidelines sidelines;
    private long ticks;
    private long flushed = System.nanoTime();

    Adapter(EngineRuntime core, Measurer measurer, Climate climate, Runnable checkpoint) {
        this.settings = core.settings;
        this.backends = core.backends;
        this.rules = core.rules;
        this.checkpoint = checkpoint;
        Disk disk = new Disk(settings);
        this.climate = climate;
        this.journal = new Journal(core.listeners, core.ledger, disk);
        this.recall = new Recall(settings, backends, disk);
        this.selector = new Selector(settings, core.router, rules, climate, journal);
        this.referee = new Referee(core.router, rules, selector, measurer, climate, recall);
        this.first = new FirstTuning(settings, backends, core.router, rules, referee, recall, checkpoint);
        this.retuning = new Retuning(settings, core.router, rules, referee, measurer, checkpoint);
        this.sidelines = new Sidelines(rules, selector, referee);
    }

    /** Does one piece of the work that does not wait for a tick. Returns false if there is none. */
    boolean work() {
        boolean worked = first.stepUsed() || (!climate.hot() && first.stepStartup());
        if (System.nanoTime() - flushed > FLUSH_NANOS) {
            flush();
        }
        return worked;
    }

    void tick() {
        climate.update(selector::onHeatChange);
        sidelines.tick();
        if (++ticks % RETRY_TICKS == 0) {
            first.retryUnmeasured();
        }
        if (!settings.frozen) {
            retuning.tick(climate.hot());
        }
    }

    /** Measures every bucket in use that has not been. */
    void tuneUsed() {
        backends.openCpu();
        sidelines.clear();
        first.retryUnmeasured();
        while (first.stepUsed()) {}
    }

    /** Races all of a route's variants afresh, whatever is known of them. */
    <K> void retune(Route<K> route, Effort effort) {
        openBackends(route);
        recall.restore(route);
        referee.open(route, rules.allowed(route), effort, checkpoint);
    }

    /** Races a route at this very shape, and drops the timings of any other. */
    <K> void calibrate(Route<K> route, Shape shape) {
        route.shape = shape;
        openBackends(route);
        recall.restore(route);
        route.shape = shape;
        route.timings = Map.of();
        referee.open(route, rules.allowed(route), Effort.NORMAL, checkpoint);
    }

    private void openBackends(Route<?> route) {
        backends.openCpu();
        if (rules.wantsDevice(route)) {
            backends.openDevice();
        }
    }

    /** Takes a bucket from a device variant that has failed a call. */
    void demote(Route<?> route, Contender<?> contender, DeviceFailure failure) {
        route.liveRace = null;
        if (contender.quarantine() != null) {
            selector.enforceQuarantine(route);
        } else if (failure.outOfMemory()) {
            sidelines.send(route, contender, failure);
        }
    }

    void finishStartup() {
        while (work()) {}
    }

    void flush() {
        flushed = System.nanoTime();
        journal.flush();
        recall.flush();
    }
}
