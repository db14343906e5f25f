package dev.himada.trace;

import dev.himada.store.Machine;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.Period;

/** Where and how a trace is taken. */
@Name("dev.himada.Machine")
@Label("Machine")
@Period("beginChunk")
public final class MachineEvent extends HimadaEvent {
    private static final int VERSION = 1;

    @Label("Format Version")
    public int version = VERSION;

    @Label("CPU")
    public String cpu = "";

    @Label("Processors")
    public int processors;

    @Label("Sample")
    @Description("One short call in so many is traced; 0 if none is")
    public int sample;

    static void emit(int sample) {
        MachineEvent event = new MachineEvent();
        event.cpu = Machine.cpu();
        event.processors = Runtime.getRuntime().availableProcessors();
        event.sample = sample;
        event.commit();
    }
}
