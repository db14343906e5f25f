package dev.himada.engine;

import dev.himada.api.Storage;
import dev.himada.own.OwnFamily;
import dev.himada.policy.Option;
import dev.himada.policy.Timing;
import dev.himada.race.Contender;
import dev.himada.settings.Settings;
import dev.himada.spi.Traits;
import dev.himada.spi.device.Accelerator;
import dev.himada.spi.device.DeviceBackend;
import dev.himada.spi.driver.Assembly;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Says which variants a bucket may run, and which to guess at before any is measured. */
final class Rules {
    /**
     * What a downcall loses when threads share an arena, whose reference count they all write. The tuner runs alone and
     * cannot see it.
     */
    private static final double CONTENTION_NANOS = 60;

    /** What a call saves when it is inlined and skips the dispatch table, which a race does not pass through. */
    private static final double INLINED_SHARE = 0.4;

    /** What workers cost a program whose calls are not back to back, as they are in a race, so that some must be woken. */
    private static final double WAKING_NANOS = 1000;

    private final Settings settings;

    Rules(Settings settings) {
        this.settings = settings;
    }

    /** Returns why a variant may not run this bucket, or null if it may once it is ready. */
    @Nullable
    String exclusion(Route<?> route, Contender<?> contender) {
        if (contender.quarantine() != null) {
            return "quarantined: " + contender.quarantine();
        }
        if (contender.unsupported(route.storage)) {
            return "it has no kernel for this storage";
        }
        if (settings.deterministic && !contender.traits().exact()) {
            return "deterministic mode needs other bits";
        }
        if (!contender.variant().suits().test(route.shape) && !pinned(route, contender.name())) {
            return "it is not made for this size";
        }
        if (route.storage == Storage.MAPPED
                && (isNative(contender) || contender.traits().code() == Traits.Code.FOREIGN)
                && !settings.nativeOnMapped) {
            return "himada.mapped.native is false";
        }
        return null;
    }

    <K> List<Contender<K>> allowed(Route<K> route) {
        List<Contender<K>> allowed = new ArrayList<>();
        for (Contender<K> contender : route.lineup.contenders()) {
            if (exclusion(route, contender) == null) {
                allowed.add(contender);
            }
        }
        return allowed;
    }

    /** Returns whether the family's pin names this variant. A pin that is a variant's whole name names no other. */
    boolean pinned(Route<?> route, String variant) {
        String pin = settings.pins.get(route.family.name());
        if (pin == null || !variant.startsWith(pin + "-")) {
            return variant.equals(pin);
        }
        for (Contender<?> contender : route.lineup.contenders()) {
            if (contender.name().equals(pin)) {
                return false;
            }
        }
        return true;
    }

    /** Returns whether a bucket is worth starting a GPU for. */
    boolean wantsDevice(Route<?> route) {
        String pin = settings.pins.getOrDefault(route.family.name(), "");
        return (Accelerator.mightPay(route.family, route.shape) && !(route.family instanceof OwnFamily))
                || DeviceBackend.NAMES.contains(pin.split("-", -1)[0]);
    }

    /** Returns the variant that finishes a call which a GPU has failed: the best on the CPU. Any thread may ask. */
    <K> Contender<K> rescuer(Route<K> route) {
        return allowed(route).stream()
                .filter(one -> !one.onDevice() && one.ready(route.storage))
                .min(Comparator.comparingDouble((Contender<K> one) -> {
                            Timing timing = route.timings.get(one.name());
                            return timing == null ? Double.POSITIVE_INFINITY : timing.nanos();
                        })
                        .thenComparingInt(one -> -promise(route, one)))
                .orElse(route.lineup.contenders().getFirst());
    }

    /** Returns the variants that are allowed, ready and timed. */
    List<Option> options(Route<?> route) {
        boolean contended = route.storage == Storage.SHARED || route.storage == Storage.MAPPED;
        List<Option> options = new ArrayList<>();
        for (Contender<?> contender : allowed(route)) {
            Timing timing = route.timings.get(contender.name());
            if (timing != null && contender.ready(route.storage)) {
                double nanos = timing.nanos()
                        + (contended && isNative(contender) ? CONTENTION_NANOS : 0)
                        + (contender.traits().threads() > 1 ? WAKING_NANOS : 0);
                options.add(new Option(
                        contender.name(),
                        contender.name().equals("scalar" + Assembly.INLINE) ? nanos * INLINED_SHARE : nanos,
                        timing.spread(),
                        contender.traits().heatRank()));
            }
        }
        return options;
    }

    /**
     * Returns the likeliest variant without a measurement. The first allowed one is the scalar last resort, which the
     * tests vouch for, so it serves even before it is verified here. So does the reference of a user's family.
     *
     * @param readyOnly whether the others must be ready for calls
     */
    <K> Contender<K> guess(Route<K> route, boolean readyOnly) {
        List<Contender<K>> allowed = allowed(route);
        boolean vouchedFor = !allowed.isEmpty()
                && allowed.getFirst().name().startsWith("scalar")
                && !(route.family instanceof OwnFamily);
        Contender<K> best =
                vouchedFor ? allowed.getFirst() : route.lineup.contenders().getFirst();
        for (Contender<K> contender : allowed) {
            if ((!readyOnly || contender.ready(route.storage)) && promise(route, contender) > promise(route, best)) {
                best = contender;
            }
        }
        return best;
    }

    private int promise(Route<?> route, Contender<?> contender) {
        Traits traits = contender.traits();
        return (pinned(route, contender.name()) ? 1 << 20 : 0)
                + (isNative(contender) ? 1 << 12 : 0)
                + (traits.code() == Traits.Code.FOREIGN || contender.onDevice() ? -1 : traits.vectorBits())
                - (traits.threads() > 1 ? 1 : 0)
                - (traits.exact() ? 1 : 0);
    }

    private static boolean isNative(Contender<?> contender) {
        return contender.traits().code() == Traits.Code.NATIVE;
    }
}
