package dev.himada.policy;

import dev.himada.ThermalPolicy;
import java.util.OptionalInt;

/** Turns pressure readings into "hot" or not. It heats at once and cools slowly, so that noise cannot make it flap. */
public final class ThermalHysteresis {
    private static final int HOT_ABOVE = 50;
    private static final int CRITICAL_FROM = 90;
    private static final int COOL_BELOW = 30;
    private static final int COOL_TICKS = 3;
    private static final int UNKNOWN_TICKS = 30;

    private final ThermalPolicy policy;
    private boolean hot;
    private int coolTicks;
    private int unknownTicks;

    public ThermalHysteresis(ThermalPolicy policy) {
        this.policy = policy;
    }

    /** Takes one tick's pressure, which is empty if unknown. Returns whether {@link #hot} changed. */
    public boolean update(OptionalInt pressure) {
        boolean before = hot;
        unknownTicks = pressure.isEmpty() ? unknownTicks + 1 : 0;
        coolTicks = pressure.orElse(COOL_BELOW) < COOL_BELOW ? coolTicks + 1 : 0;
        if (alarming(pressure.orElse(0))) {
            hot = true;
        } else if (coolTicks >= COOL_TICKS || unknownTicks >= UNKNOWN_TICKS) {
            hot = false;
        }
        return hot != before;
    }

    private boolean alarming(int pressure) {
        return switch (policy) {
            case BALANCED, COOL -> pressure > HOT_ABOVE;
            case PERFORMANCE -> pressure >= CRITICAL_FROM;
            case OFF -> false;
        };
    }

    public boolean hot() {
        return hot;
    }
}
