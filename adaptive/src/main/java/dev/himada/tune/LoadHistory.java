package dev.himada.tune;

/** Whether other work has the processors, and for how long that has been so. */
final class LoadHistory {
    /** Load that has lasted this long is the machine's normal state, and choices are made for it. */
    private static final long LASTING_NANOS = 15_000_000_000L;

    /** Load has ended when the machine has been quiet for this long, so bursts with shorter gaps count as one load. */
    private static final long ENDED_NANOS = 1_500_000_000L;

    private final Measurer measurer;
    private boolean loaded;
    private boolean idle;
    private long since;
    private long lastLoaded;

    LoadHistory(Measurer measurer) {
        this.measurer = measurer;
    }

    void update() {
        Measurer.Load load = measurer.load();
        if (load != null) {
            long now = measurer.ageNanos();
            since = load.loaded() && !loaded ? now : since;
            lastLoaded = load.loaded() ? now : lastLoaded;
            loaded = load.loaded() || (loaded && now - lastLoaded < ENDED_NANOS);
            idle = load.idle();
        }
    }

    boolean loaded() {
        return loaded;
    }

    /** Returns whether nearly all of the processors were idle. */
    boolean idle() {
        return idle;
    }

    /** Returns whether the present state has lasted long enough for a race to be run in it. */
    boolean settled() {
        return !loaded || measurer.ageNanos() - since >= LASTING_NANOS;
    }
}
