package dev.himada.policy;

import dev.himada.ThermalPolicy;
import java.util.OptionalInt;

/**
 * Turns pressure readings into the number of steps by which to back off. It takes a further step whenever the last has not made the
 * pressure fall, and gives one back after some cool ticks. If that makes it hot again, it waits far longer before the next try.
 */
public final class ThermalHysteresis {
    private static final int HOT_ABOVE = 50;
    private static final int CRITICAL_ABOVE = 89;
    private static final int COOL_BELOW = 30;
    private static final int UNKNOWN_TICKS = 30;
    private static final int MOST_STEPS = 12;

    /** Heat that comes suddenly takes one more step at once for each this much pressure. */
    private static final int PRESSURE_PER_STEP = 20;

    /** A step shows its effect within this many ticks, as a fall of at least so much. */
    private static final int SETTLING_TICKS = 3;

    private static final int LEAST_FALL = 3;

    /** Heat within this many ticks of giving a step back is put down to that, and multiplies the wait. */
    private static final int RELAPSE_TICKS = 120;

    private static final int WAIT_FACTOR = 8;
    private static final int LONGEST_WAIT = 1800;

    private final int threshold;
    private int steps;
    private int coolTicks;
    private int unknownTicks;
    private int wait = SETTLING_TICKS;
    private long tick;
    private long gaveBack = -RELAPSE_TICKS;

    /** When a step was last taken or judged, and the pressure then. */
    private long judged = -SETTLING_TICKS;

    private int judgedPressure;

    public ThermalHysteresis(ThermalPolicy policy) {
        this.threshold = switch (policy) {
            case BALANCED, COOL -> HOT_ABOVE;
            case PERFORMANCE -> CRITICAL_ABOVE;
            case OFF -> Integer.MAX_VALUE;
        };
    }

    /** Takes one tick's pressure, which is empty if unknown. Returns by how much {@link #steps} changed. */
    public int update(OptionalInt pressure) {
        int before = steps;
        tick++;
        unknownTicks = pressure.isEmpty() ? unknownTicks + 1 : 0;
        coolTicks = pressure.orElse(COOL_BELOW) < COOL_BELOW ? coolTicks + 1 : 0;
        if (pressure.orElse(0) > threshold) {
            backOff(pressure.orElseThrow());
        } else if (unknownTicks >= UNKNOWN_TICKS) {
            steps = 0;
        } else if (coolTicks >= wait) {
            // The last step that was given back has held, so the machine has changed.
            wait = gaveBack > judged && tick - gaveBack >= RELAPSE_TICKS ? SETTLING_TICKS : wait;
            gaveBack = steps > 0 ? tick : gaveBack;
            steps = Math.max(0, steps - 1);
            coolTicks = 0;
        }
        return steps - before;
    }

    private void backOff(int pressure) {
        boolean fresh = steps == 0 || tick - judged > SETTLING_TICKS;
        if (!fresh && tick - judged < SETTLING_TICKS) {
            return;
        }
        if (gaveBack > judged && tick - gaveBack < RELAPSE_TICKS) {
            wait = Math.min(WAIT_FACTOR * wait, LONGEST_WAIT);
        }
        int more =
                fresh ? 1 + (pressure - threshold) / PRESSURE_PER_STEP : pressure > judgedPressure - LEAST_FALL ? 1 : 0;
        steps = Math.min(MOST_STEPS, steps + more);
        judged = tick;
        judgedPressure = pressure;
    }

    public int steps() {
        return steps;
    }

    public boolean hot() {
        return steps > 0;
    }
}
