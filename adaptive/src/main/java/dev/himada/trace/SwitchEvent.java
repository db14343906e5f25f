package dev.himada.trace;

import dev.himada.AdaptationEvent;
import jdk.jfr.Label;
import jdk.jfr.Name;

/** One change of variant. */
@Name("dev.himada.Adaptation")
@Label("Adaptation")
public final class SwitchEvent extends HimadaEvent {
    @Label("Family")
    public String family = "";

    @Label("Bucket")
    public String bucket = "";

    @Label("Kernel Before")
    public String kernelBefore = "";

    @Label("Kernel After")
    public String kernelAfter = "";

    @Label("Reason")
    public String reason = "";

    public static void emit(AdaptationEvent change) {
        SwitchEvent event = new SwitchEvent();
        event.family = change.family();
        event.bucket = change.bucket();
        event.kernelBefore = change.kernelBefore();
        event.kernelAfter = change.kernelAfter();
        event.reason = change.reason();
        event.commit();
    }
}
