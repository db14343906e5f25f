package dev.himada.trace;

import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** A device buffer being handed out or given back. */
@Name("dev.himada.Allocation")
@Label("Device Allocation")
public final class AllocationEvent extends WithinEvent {
    @Label("Id")
    public long id;

    @Label("Bytes")
    @DataAmount
    public long bytes;

    @Label("Released")
    public boolean released;

    @Label("From the Pool")
    public boolean fromPool;

    public static void emit(Origin origin, long id, long bytes, boolean released, boolean fromPool) {
        AllocationEvent event = new AllocationEvent();
        event.credit(origin);
        event.id = id;
        event.bytes = bytes;
        event.released = released;
        event.fromPool = fromPool;
        event.commit();
    }
}
