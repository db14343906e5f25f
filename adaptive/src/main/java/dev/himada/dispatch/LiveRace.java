package dev.himada.dispatch;

import dev.himada.call.MeteredKernel;
import dev.himada.internal.Median;
import dev.himada.internal.Shape;
import dev.himada.internal.Traits;
import dev.himada.internal.waiting.PollingLock;
import dev.himada.policy.Policy;
import dev.himada.policy.Timing;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Races ready variants on the program's own calls. They take short turns in shuffled rounds, so that the machine's load
 * and the program's data and shapes fall on all alike. Callers move it along, under the table's lock.
 */
public final class LiveRace<K> implements MeteredKernel.Observer {
    /** A turn lasts one to two times this long. */
    public static final double TURN_NANOS = 8e6;

    /** A threaded variant has longer turns, because the scheduler takes time to spread woken workers over the cores. */
    private static final int THREADED_TURNS = 3;

    /** The threads of another library go on spinning for about this long after its turn. */
    private static final double FOREIGN_TURN_NANOS = 150e6;

    /** A turn is judged by its last calls, when caches and threads have settled. */
    private static final int JUDGED_CALLS = 63;

    /** One call that is shorter than this may be a brief one that met a garbage collection. */
    private static final double PAUSE_NANOS = 40e6;

    private static final int MAX_ROUNDS = 7;

    /**
     * What a race found.
     *
     * @param lostNanos how much longer the calls took than the winner would have
     * @param misfits the variants that gave up their bounds in most calls
     */
    public record Result(Map<String, Timing> timings, double lostNanos, Set<String> misfits) {}

    private record TurnHistory<K>(Candidate<K> candidate, MeteredKernel<K> metered, List<Double> turns) {}

    private final Bucket<K> bucket;
    private final Shape shape;
    private final List<TurnHistory<K>> all = new ArrayList<>();
    private final List<TurnHistory<K>> remaining = new ArrayList<>();
    private final Random random = new Random(1);
    private final double[] costs = new double[JUDGED_CALLS];
    private double turnNanos = TURN_NANOS;
    private int round;
    private int turn;
    private int calls;
    private double nanosLeft;
    private double shortest;
    private double totalNanos;
    private double totalUnits;
    private volatile boolean finished;

    private LiveRace(Bucket<K> bucket, Shape shape, List<Candidate<K>> candidates) {
        this.bucket = bucket;
        this.shape = shape;
        for (Candidate<K> candidate : candidates) {
            all.add(new TurnHistory<>(candidate, bucket.router.meter(candidate, false, 1, this), new ArrayList<>()));
            if (candidate.traits().code() == Traits.Code.FOREIGN) {
                turnNanos = FOREIGN_TURN_NANOS;
            }
        }
        remaining.addAll(all);
    }

    /** Starts a race in a used bucket, whose times will be given for {@code shape}. */
    public static <K> LiveRace<K> start(Bucket<K> bucket, Shape shape, List<Candidate<K>> candidates) {
        LiveRace<K> race = new LiveRace<>(bucket, shape, candidates);
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            bucket.liveRace = race;
            race.beginTurn();
        } finally {
            lock.unlock();
        }
        return race;
    }

    /** Ends a bucket's race, if it has one, with no result. */
    public static void cancel(Bucket<?> bucket) {
        PollingLock lock = bucket.router.table.lock;
        lock.lock();
        try {
            if (bucket.liveRace != null) {
                bucket.liveRace = null;
                bucket.router.publish(bucket, bucket.choice().metered());
            }
        } finally {
            lock.unlock();
        }
    }

    /** Returns whether it has finished or been cancelled. */
    public boolean over() {
        return bucket.liveRace != this;
    }

    /** Returns the result of a race that is over, or null if it was cancelled. */
    public @Nullable Result result() {
        if (!finished) {
            return null;
        }
        Map<String, Timing> timings = new HashMap<>();
        Set<String> misfits = new HashSet<>();
        double least = Double.POSITIVE_INFINITY;
        for (TurnHistory<K> history : all) {
            if (2L * history.metered.misfits.get() > history.metered.count().timed()) {
                misfits.add(history.candidate.name());
            }
            Timing cost = Timing.of(history.turns);
            least = Math.min(least, cost.nanos());
            timings.put(
                    history.candidate.name(),
                    new Timing(cost.nanos() * MeteredKernel.units(shape.work()), cost.spread(), false));
        }
        return new Result(timings, Math.max(0, totalNanos - least * totalUnits), misfits);
    }

    @Override
    public void timed(MeteredKernel<?> metered, double nanos, double units) {
        PollingLock lock = bucket.router.table.lock;
        if (lock.tryLock()) {
            try {
                if (!over() && metered == remaining.get(turn).metered) {
                    take(nanos, units);
                }
            } finally {
                lock.unlock();
            }
        }
    }

    private void take(double nanos, double units) {
        totalNanos += nanos;
        totalUnits += units;
        nanosLeft -= nanos;
        costs[calls++ % JUDGED_CALLS] = nanos / units;
        shortest = calls == 1 ? nanos : Math.min(shortest, nanos);
        // The first call of a turn finds another variant's caches, and any call may meet a pause. Only long calls feel
        // neither.
        if (nanosLeft > 0 || (calls < 3 && shortest < (calls == 1 ? PAUSE_NANOS : TURN_NANOS))) {
            return;
        }
        remaining.get(turn).turns.add(Median.of(Arrays.copyOf(costs, Math.min(calls, JUDGED_CALLS))));
        if (++turn == remaining.size() && !nextRound()) {
            finished = true;
            cancel(bucket);
            bucket.router.wake();
        } else {
            beginTurn();
        }
    }

    private boolean nextRound() {
        turn = 0;
        round++;
        double leader = Double.POSITIVE_INFINITY;
        for (TurnHistory<K> history : remaining) {
            leader = Math.min(leader, Timing.of(history.turns).nanos());
        }
        for (int i = remaining.size() - 1; i >= 0; i--) {
            // Code that is new to the JIT, a BLAS or a GPU may start far slower than it goes on. So may the incumbent,
            // whose turn meets the start of the race.
            TurnHistory<K> history = remaining.get(i);
            if (((history.candidate.predictable() && history != all.getFirst()) || round >= Policy.MIN_ROUNDS)
                    && Policy.hasLostLive(history.turns, leader)) {
                remaining.remove(i);
            }
        }
        Collections.shuffle(remaining, random);
        return remaining.size() > 1 && round < MAX_ROUNDS;
    }

    private void beginTurn() {
        TurnHistory<K> next = remaining.get(turn);
        if (next.candidate.ready()) {
            calls = 0;
            nanosLeft = turnNanos
                    * (1 + random.nextDouble())
                    * (next.candidate.threaded() && next.candidate.predictable() ? THREADED_TURNS : 1);
            bucket.router.publish(bucket, next.metered);
        } else {
            cancel(bucket);
        }
    }
}
