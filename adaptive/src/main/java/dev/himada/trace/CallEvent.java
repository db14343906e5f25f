package dev.himada.trace;

import dev.himada.custom.CustomDescriptor;
import dev.himada.internal.Shape;
import jdk.jfr.DataAmount;
import jdk.jfr.Description;
import jdk.jfr.Label;
import jdk.jfr.Name;
import jdk.jfr.SettingDefinition;

/** One call of a kernel. */
@Name("dev.himada.Call")
@Label("Kernel Call")
public final class CallEvent extends WithinEvent {
    @Label("Family")
    public String family = "";

    @Label("Variant")
    public String variant = "";

    @Label("Storage")
    public String storage = "";

    @Label("Bucket")
    public String bucket = "";

    @Label("Fallback")
    @Description("Whether the variant only stood in while the one that the bucket should run was not ready")
    public boolean fallback;

    @Label("Shape")
    public String shape = "";

    @Label("Flops")
    @Description("0 for a user's own family, as are its bytes")
    public long flops;

    @Label("Bytes")
    @DataAmount
    public long bytes;

    @Label("On a GPU")
    public boolean onDevice;

    @Label("Weight")
    @Description("The calls that this one stands for")
    public int weight;

    @Label("Sequence")
    @Description("Counts a thread's traced calls from 0, so that a gap shows a loss")
    public long sequence;

    /** The calls are picked before their events are made, so every event passes. */
    @Name("sample")
    @SettingDefinition
    public boolean sample(Sampling sampling) {
        return true;
    }

    void describe(Subject subject, Shape size) {
        family = subject.family().name();
        variant = subject.variant();
        storage = subject.storage().name();
        bucket = subject.bucket();
        fallback = subject.fallback();
        onDevice = subject.onDevice();
        shape = subject.family().sizing().describe(size);
        if (!(subject.family() instanceof CustomDescriptor)) {
            flops = (long) subject.family().flops(size);
            bytes = (long) subject.family().bytes(size);
        }
    }
}
