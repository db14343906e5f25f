package dev.himada.tune;

import dev.himada.backend.Backends;
import dev.himada.call.MeteredKernel;
import dev.himada.dispatch.Bucket;
import dev.himada.dispatch.Candidate;
import dev.himada.dispatch.LiveRace;
import dev.himada.dispatch.Router;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.observe.SwitchNotifier;
import dev.himada.policy.Budget;
import dev.himada.settings.Settings;
import dev.himada.store.HomeWriter;
import java.util.function.Consumer;

/** Everything that the tuning thread does, in order of urgency, free of that thread and of real clocks. */
public final class TuningLoop {
    /** About what it costs to start the JVM's MBean server. */
    private static final double MBEAN_SERVER_NANOS = 3e8;

    /** The files are rewritten whole, so writes are spaced to take at most this share of the budget. */
    private static final double WRITING_SHARE = 0.5;

    private static final double LONGEST_UNWRITTEN_NANOS = 60e9;
    private static final double FIRST_RETRY_NANOS = 1e9;

    private final TuningContext engine;
    private final Settings settings;
    private final Router router;
    private final Measurer measurer;
    private final ThermalState thermal;
    private final Budget budget;
    private final LoadHistory load;
    private final SwitchNotifier notifier;
    private final ProfileCache profile;
    private final Preparer preparer;
    private final RacePlanner planner;
    private final StartupBenchmark startup;
    private final RequestedTuning requested;

    /**
     * The value of {@link Measurer#spentNanos} up to which the budget has been charged, or −1 before the first reading.
     * Reading it loads {@code java.management}, which would slow a short program, so that waits until the budget
     * affords a race.
     */
    private long accounted = -1;

    private long nextWrite;
    private double retryNanos;
    private boolean sensorsRead;
    private boolean waitingBucketsRefreshed;

    TuningLoop(TuningContext engine, Measurer measurer, ThermalState thermal, Runnable checkpoint) {
        this.engine = engine;
        this.settings = engine.settings();
        this.router = engine.router();
        this.measurer = measurer;
        this.thermal = thermal;
        this.budget = new Budget(settings.budget, !settings.frozen);
        this.load = new LoadHistory(measurer);
        HomeWriter home = new HomeWriter(settings);
        this.notifier = new SwitchNotifier(settings, engine.listeners(), engine.stats(), home, thermal::pressure);
        this.profile = new ProfileCache(engine, home);
        this.preparer = new Preparer(engine, measurer, profile, notifier, checkpoint);
        RaceCoordinator coordinator = new RaceCoordinator(router, measurer, thermal, preparer, profile, notifier);
        this.planner = new RacePlanner(engine, measurer, coordinator, profile, thermal, load, budget, checkpoint);
        this.startup = new StartupBenchmark(engine, coordinator, profile, measurer, checkpoint);
        this.requested = new RequestedTuning(engine, preparer, coordinator, profile, startup, thermal, checkpoint);
    }

    /** Reads the sensors, and takes in what calls have done since the last tick. */
    void tick() {
        budget.advanceTo(measurer.ageNanos(), measurer.cores());
        engine.exporters().trace();
        engine.exporters().publishBean(false);
        router.removeUnloaded();
        readSensors();
        preparer.countDown(1);
        if (!settings.pins.isEmpty()) {
            router.buckets().stream().filter(Bucket::used).forEach(preparer::checkPin);
        }
        if (accounted < 0 && (budget.affords(RacePlanner.FIRST_RACE_NANOS) || busy())) {
            accounted = measurer.spentNanos();
        }
        if (accounted >= 0 && !settings.frozen) {
            load.update();
            long races = measurer.scratchNanos();
            planner.tick();
            forgetOwnLoadSince(races);
        }
        notifier.tick(measurer.ageNanos());
        charge();
    }

    private boolean busy() {
        double spent = 0;
        for (Bucket<?> bucket : router.buckets()) {
            MeteredKernel<?> metered = bucket.used() ? bucket.choice().metered() : null;
            spent += metered == null ? 0 : metered.count().timedNanos() * metered.period();
        }
        return !settings.frozen && budget.rate() > 0 && spent >= RacePlanner.BUSY_SHARE * measurer.ageNanos();
    }

    /** Reads the thermometers, and moves buckets to cooler variants or back. */
    public void readSensors() {
        sensorsRead = true;
        thermal.update(cause -> {
            router.rules.heat(thermal.heat());
            for (Bucket<?> bucket : router.buckets()) {
                LiveRace.cancel(bucket);
                preparer.refresh(bucket, cause);
            }
        });
    }

    /** Does the most urgent piece of work that is due. Returns false if there is none. */
    boolean work() {
        preparer.reportQuarantines();
        if (load()) {
            // Loading happens once, and every program needs it, so the budget is not charged for it.
            skipCharge();
            return true;
        }
        long races = measurer.scratchNanos();
        try {
            return prepare() || planner.step() || write() || useSpareBudget();
        } finally {
            forgetOwnLoadSince(races);
            charge();
        }
    }

    /** Opens the primary back end and reads the profile. In a frozen engine, only callers open the back end. */
    private boolean load() {
        Backends backends = engine.backends();
        if (backends.primaryPending()) {
            if (!settings.frozen && (startup.unfinished() || anyUsed())) {
                backends.openPrimary(false);
                return !backends.primaryPending();
            }
        } else if (!waitingBucketsRefreshed && !settings.frozen) {
            waitingBucketsRefreshed = true;
            for (Bucket<?> bucket : router.buckets()) {
                if (bucket.used()) {
                    router.refresh(bucket);
                }
            }
            return true;
        }
        return (startup.unfinished() || settings.frozen || anyUsed()) && profile.refresh();
    }

    private boolean anyUsed() {
        return !router.buckets().isEmpty();
    }

    /**
     * Readies a better variant for a bucket on a fallback. It ignores the budget, since the fallback has already cost
     * more than this will.
     */
    private boolean prepare() {
        Bucket<?> bucket = preparer.costliestFallback();
        if (bucket != null) {
            accounted = accounted < 0 ? measurer.spentNanos() : accounted;
            preparer.ready(bucket);
        }
        return bucket != null;
    }

    private boolean write() {
        if (!hasUnwritten() || measurer.ageNanos() < nextWrite) {
            return false;
        }
        long before = measurer.spentNanos();
        flush();
        double pause = (measurer.spentNanos() - before) / WRITING_SHARE / Math.max(budget.rate(), 1e-9);
        retryNanos = hasUnwritten() ? Math.max(2 * retryNanos, FIRST_RETRY_NANOS) : 0;
        nextWrite = measurer.ageNanos() + (long) Math.min(Math.max(pause, retryNanos), LONGEST_UNWRITTEN_NANOS);
        return true;
    }

    private boolean hasUnwritten() {
        return notifier.hasUnwritten() || profile.hasUnsaved();
    }

    /** Registers the MXBean, and then runs the start-up benchmark while nothing else wants the machine. */
    private boolean useSpareBudget() {
        if (planner.waiting()) {
            return false;
        } else if (engine.exporters().beanWanted() && (budget.affords(MBEAN_SERVER_NANOS) || !budget.early())) {
            engine.exporters().publishBean(true);
            return true;
        } else if (startup.unfinished()
                && budget.early()
                && budget.affords(RacePlanner.FIRST_RACE_NANOS)
                && load.idle()
                && !thermal.hot()) {
            startup.step(false);
            return true;
        }
        return false;
    }

    private void charge() {
        if (accounted >= 0) {
            long spent = measurer.spentNanos();
            budget.spend((double) (spent - accounted));
            accounted = spent;
        }
    }

    private void skipCharge() {
        if (accounted >= 0) {
            accounted = measurer.spentNanos();
        }
    }

    /** Calls that shared the machine with work on scratch data were slowed by it, which is neither drift nor load. */
    private void forgetOwnLoadSince(long scratchNanos) {
        if (measurer.scratchNanos() != scratchNanos && !settings.frozen) {
            planner.discardSamples();
            measurer.skipLoad();
        }
    }

    /** Does what a user asked for and is waiting for, and writes the results. */
    public void serve(Consumer<RequestedTuning> request) {
        long races = measurer.scratchNanos();
        try {
            if (!sensorsRead) {
                readSensors();
            }
            request.accept(requested);
            flush();
            engine.exporters().publishBean(true);
        } finally {
            forgetOwnLoadSince(races);
            accounted = measurer.spentNanos();
        }
    }

    /** Acts on a call that a GPU could not finish. */
    public void deviceFailed(Candidate<?> candidate, DeviceFailure failure) {
        preparer.deviceFailed(candidate, failure);
    }

    /** Does what even a paused engine does: it gives buckets their saved winners, and writes what is left to write. */
    void whilePaused() {
        stopRaces();
        profile.refresh();
        flush();
    }

    /** Leaves every bucket on its choice, with no race in progress. */
    void stopRaces() {
        router.buckets().forEach(LiveRace::cancel);
    }

    /** Writes what is left to write, with the account of all calls so far. */
    void finish() {
        notifier.account();
        flush();
    }

    void flush() {
        notifier.flush();
        profile.flush();
    }
}
