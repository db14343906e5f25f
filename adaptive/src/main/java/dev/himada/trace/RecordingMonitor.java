package dev.himada.trace;

import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import jdk.jfr.EventType;
import jdk.jfr.FlightRecorder;
import jdk.jfr.FlightRecorderListener;
import jdk.jfr.Recording;
import jdk.jfr.RecordingState;

/** Tells {@link Tracing} when recordings start and stop, without starting the recorder. */
final class RecordingMonitor implements FlightRecorderListener {
    private final AtomicBoolean listening = new AtomicBoolean();
    private final AtomicBoolean describing = new AtomicBoolean();
    private final Runnable describe = this::describe;
    private final AtomicLong tickets = new AtomicLong();
    private long applied;

    /** -1 while nothing is recorded. */
    private volatile int sample = -1;

    void refresh() {
        if (listening.compareAndSet(false, true)) {
            FlightRecorder.addListener(this);
        }
        if (!FlightRecorder.isInitialized()) {
            return;
        }
        long ticket = tickets.incrementAndGet();
        boolean running = FlightRecorder.getFlightRecorder().getRecordings().stream()
                .anyMatch(recording -> recording.getState() == RecordingState.RUNNING);
        int now = !running ? -1 : EventType.getEventType(CallEvent.class).isEnabled() ? Sampling.period() : 0;
        if (running && describing.compareAndSet(false, true)) {
            // Every chunk of the recording gets a MachineEvent, since a size limit drops the oldest chunks.
            FlightRecorder.addPeriodicEvent(MachineEvent.class, describe);
        }
        if (now != sample) {
            sample = now;
            describe();
        }
        synchronized (this) {
            // Refreshes may overlap, and one that read the recorder's state earlier must not overwrite a later one.
            if (ticket > applied) {
                applied = ticket;
                Tracing.update(this, running, Math.max(0, now));
            }
        }
    }

    private void describe() {
        if (sample >= 0) {
            MachineEvent.emit(sample);
        }
    }

    @Override
    public void recordingStateChanged(Recording recording) {
        refresh();
    }

    void close() {
        FlightRecorder.removeListener(this);
        if (describing.get()) {
            FlightRecorder.removePeriodicEvent(describe);
        }
    }
}
