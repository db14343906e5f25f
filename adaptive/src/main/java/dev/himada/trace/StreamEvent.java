package dev.himada.trace;

import dev.himada.internal.device.DeviceObserver;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Timespan;

/** Work on a GPU's stream. The host learns of it only afterwards, so the event has its start and duration as fields. */
public abstract class StreamEvent extends WithinEvent {
    @Label("Family")
    public String family = "";

    @Label("Stream")
    public int stream;

    @Label("Began Ago")
    @Timespan
    public long ago;

    @Label("Device Time")
    @Timespan
    public long deviceTime;

    @Label("In a Call")
    @Description("Whether it is part of a kernel call, rather than a resident operation or a batch")
    public boolean inCall;

    void place(DeviceObserver.Interval interval, Origin origin) {
        credit(origin);
        inCall = origin.inCall();
        family = interval.family();
        stream = interval.stream();
        deviceTime = interval.nanos();
        ago = System.nanoTime() - interval.start();
    }
}
