package dev.himada.engine;

import dev.himada.BackendStatus;
import dev.himada.Explanation;
import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.settings.Settings;
import dev.himada.spi.Family;
import dev.himada.spi.family.Families;
import dev.himada.tune.Contender;
import java.util.List;

/** Wires the parts of an engine together, and serves everything on it that is not a kernel call. */
public final class Core {
    private final Settings settings;
    private final Backends backends;
    private final Rules rules;
    private final Router router;
    private final AdaptationThread thread;

    private Core(Settings settings, Parts parts) {
        this.settings = settings;
        this.backends = new Backends(settings, parts.backends);
        this.rules = new Rules(settings);
        this.thread = new AdaptationThread(this, settings.interval);
        this.router = new Router(backends, rules, thread::wake);
    }

    public static Core start(Settings settings, Parts parts) {
        Core core = new Core(settings, parts);
        if (!settings.pins.isEmpty()) {
            settings.checkPins(core.families());
        }
        core.thread.start();
        if (settings.awaitStartup) {
            core.thread.call(Adapter::finishStartup);
        }
        return core;
    }

    Adapter newAdapter(Runnable checkpoint) {
        return new Adapter(settings, backends, router, rules, Measurer.real(settings.scratchBytes), checkpoint);
    }

    boolean hasPending() {
        return !router.pending.isEmpty();
    }

    public DispatchTable table() {
        return router.table;
    }

    public void tune() {
        thread.call(Adapter::tuneUsed);
    }

    public void tune(String name, Storage storage, long... sides) {
        Family<?> family = Families.named(name);
        router.use(router.route(family, storage, family.sizing().shape(sides)));
        tune();
    }

    public Explanation explain(String name, Storage storage, long... sides) {
        Family<?> family = Families.named(name);
        return RouteExplanation.of(router.peek(family, storage, family.sizing().shape(sides)), rules);
    }

    public List<String> families() {
        return Families.all().stream().map(Family::name).toList();
    }

    public List<String> variants(String name) {
        Family<?> family = Families.named(name);
        backends.openAll();
        return router.lineup(family).contenders().stream().map(Contender::name).toList();
    }

    public List<BackendStatus> backends() {
        return backends.openAll();
    }

    public void close() {
        thread.close();
    }
}
