package dev.himada.trace;

import dev.himada.internal.device.DeviceObserver;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One copy to or from a GPU. */
@Name("dev.himada.Transfer")
@Label("Device Transfer")
public final class TransferEvent extends StreamEvent {
    @Label("To the Device")
    public boolean toDevice;

    @Label("Bytes")
    @DataAmount
    public long bytes;

    public static void emit(DeviceObserver.Interval interval, Origin origin, boolean toDevice, long bytes) {
        TransferEvent event = new TransferEvent();
        event.toDevice = toDevice;
        event.bytes = bytes;
        event.place(interval, origin);
        event.commit();
    }
}
