package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.call.DispatchTable;
import dev.himada.call.Selection;
import dev.himada.device.Fallback;
import dev.himada.race.Contender;
import dev.himada.spi.Family;
import dev.himada.spi.Shape;
import dev.himada.spi.device.DeviceFailure;
import dev.himada.trace.Subject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;

/** Keeps the routes, and publishes their choices to the dispatch table. */
final class Router implements DispatchTable.Resolver {
    /** A first call this long is over sooner if it loads a fast kernel than if it runs a scalar one. */
    private static final double WORTH_LOADING_FLOPS = 1e9;

    /** One call is timed for about this much work, so that the clock costs a short call nothing and sees every long one. */
    private static final long WORK_PER_SAMPLE = 1 << 19;

    private static final int LONGEST_PERIOD = 1024;

    final DispatchTable table = new DispatchTable(this);

    /** The routes that have had their first use and wait for the tuner. */
    final Queue<Route<?>> pending = new ConcurrentLinkedQueue<>();

    private final Map<Family<?>, Lineup<?>> lineups = new HashMap<>();
    private final Map<String, Route<?>> routes = new LinkedHashMap<>();
    private final Backends backends;
    private final Catalog catalog;
    private final Rules rules;
    private final Runnable wake;
    private final Rescue rescue;

    /** Is told, on the caller's thread, that a GPU has failed a call. */
    interface Rescue {
        void failed(Route<?> route, Contender<?> contender, DeviceFailure failure);
    }

    Router(Backends backends, Catalog catalog, Rules rules, Runnable wake, Rescue rescue) {
        this.rescue = rescue;
        this.catalog = catalog;
        this.backends = backends;
        this.rules = rules;
        this.wake = wake;
    }

    @Override
    public <K> Selection<K> firstUse(Family<K> family, Storage storage, Shape shape) {
        Route<K> route = route(family, storage, shape);
        route.takings.firstCall(shape);
        if (route.choice == null && family.flops(shape) >= WORTH_LOADING_FLOPS) {
            backends.openCpu();
            loadLikeliest(route);
        }
        return use(route).selection();
    }

    private <K> void loadLikeliest(Route<K> route) {
        Contender<K> likeliest = rules.guess(route, false);
        try {
            if (!likeliest.needsCompiling()) {
                likeliest.verify(route.storage, () -> {});
            }
        } catch (OutOfMemoryError e) {
            // The call goes ahead on what is ready, and the tuner tries again.
        }
    }

    /** Marks a route as used, gives it a choice if it has none, and queues it for the tuner. */
    synchronized <K> Route.Choice<K> use(Route<K> route) {
        Route.Choice<K> choice = route.choice;
        if (choice == null) {
            choice = guess(route);
        }
        if (!route.used) {
            route.used = true;
            table.publish(route.bucket, choice.selection());
            pending.add(route);
            wake.run();
        }
        return choice;
    }

    /** Routes to the likeliest variant that is ready. */
    <K> Route.Choice<K> guess(Route<K> route) {
        Contender<K> contender = rules.guess(route, true);
        boolean pinned = rules.pinned(route, contender.name());
        return publish(route, contender, pinned ? Reasons.PINNED : Reasons.UNMEASURED);
    }

    /** Makes a variant the route's choice. Only a used route enters the table, so that its first call is noticed. */
    synchronized <K> Route.Choice<K> publish(Route<K> route, Contender<K> contender, String reason) {
        Route.Choice<K> before = route.choice;
        long maxWork = route.family.sizing().limit(route.bucket);
        Selection<K> selection = before != null && before.contender() == contender
                ? before.selection()
                : new Selection<>(
                        kernel(route, contender, maxWork),
                        new Subject(
                                route.family,
                                route.storage,
                                route.label(),
                                contender.name(),
                                contender.onDevice(),
                                reason.equals(Reasons.UNMEASURED)),
                        Math.clamp(WORK_PER_SAMPLE / maxWork, 1, LONGEST_PERIOD));
        Route.Choice<K> choice = new Route.Choice<>(contender, selection, reason);
        route.choice = choice;
        route.takings.follow(selection);
        if (route.used) {
            table.publish(route.bucket, selection);
        }
        return choice;
    }

    private <K> K kernel(Route<K> route, Contender<K> contender, long maxWork) {
        K kernel = contender.kernel(route.storage, maxWork);
        if (!contender.onDevice()) {
            return kernel;
        }
        return Fallback.around(kernel, failure -> {
            rescue.failed(route, contender, failure);
            return rules.rescuer(route).kernel(route.storage, maxWork);
        });
    }

    /** Returns the route of a shape's bucket, and makes it with that shape if it is new. */
    synchronized <K> Route<K> route(Family<K> family, Storage storage, Shape shape) {
        Route<K> route = peek(family, storage, shape);
        routes.put(route.key(), route);
        return route;
    }

    /** Returns the route of a shape's bucket, or a new one that is not kept. */
    @SuppressWarnings("unchecked") // The key starts with the family's name, which no other has.
    synchronized <K> Route<K> peek(Family<K> family, Storage storage, Shape shape) {
        // This comes first, since it refuses a second family of the same name.
        Lineup<K> lineup = lineup(family);
        Route<?> known = routes.get(family.name() + " "
                + Route.label(family, storage, family.sizing().bucket(shape)));
        return known != null ? (Route<K>) known : new Route<>(lineup, storage, shape);
    }

    @SuppressWarnings("unchecked") // Each lineup is filed under its own family.
    synchronized <K> Lineup<K> lineup(Family<K> family) {
        Lineup<?> lineup = lineups.get(family);
        if (lineup == null) {
            catalog.admit(family);
            lineup = new Lineup<>(family, backends, catalog);
            lineups.put(family, lineup);
        }
        return (Lineup<K>) lineup;
    }

    synchronized List<Route<?>> routes() {
        return List.copyOf(routes.values());
    }
}
