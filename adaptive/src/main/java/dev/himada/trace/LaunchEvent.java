package dev.himada.trace;

import dev.himada.internal.device.DeviceObserver;
import jdk.jfr.DataAmount;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One launch of a GPU kernel. A resource is 0 where a driver or a vendor's library does not say. */
@Name("dev.himada.Launch")
@Label("Device Launch")
public final class LaunchEvent extends StreamEvent {
    @Label("Kernel")
    public String kernel = "";

    @Label("Groups")
    public long groups;

    @Label("Threads of a Group")
    public int threads;

    @Label("Registers of a Thread")
    public int registers;

    @Label("Shared Memory of a Group")
    @DataAmount
    public int localBytes;

    @Label("Compute Units")
    public int units;

    @Label("Threads of a Unit")
    public int unitThreads;

    @Label("Groups of a Unit")
    public int unitGroups;

    @Label("Registers of a Unit")
    public int unitRegisters;

    @Label("Shared Memory of a Unit")
    @DataAmount
    public int unitLocalBytes;

    public static void emit(DeviceObserver.Interval interval, Origin origin, DeviceObserver.Launch launch) {
        LaunchEvent event = new LaunchEvent();
        event.kernel = launch.kernel();
        event.groups = launch.groups();
        event.threads = launch.threadsPerGroup();
        event.registers = launch.registers();
        event.localBytes = launch.localBytes();
        event.units = launch.capacity().units();
        event.unitThreads = launch.capacity().threads();
        event.unitGroups = launch.capacity().groups();
        event.unitRegisters = launch.capacity().registers();
        event.unitLocalBytes = launch.capacity().localBytes();
        event.place(interval, origin);
        event.commit();
    }
}
