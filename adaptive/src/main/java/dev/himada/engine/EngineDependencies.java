package dev.himada.engine;

import dev.himada.AdaptationEvent;
import dev.himada.custom.CustomCode;
import dev.himada.custom.CustomVariant;
import dev.himada.internal.Backend;
import dev.himada.ops.device.DeviceBackend;
import dev.himada.thermal.Sensor;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executor;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What an engine is built from besides its settings. */
public final class EngineDependencies {
    /** Back ends to use as well as those that the service loader finds. */
    public final List<Backend> backends = new ArrayList<>();

    /** Device back ends to use in place of those that the service loader finds. */
    public @Nullable List<DeviceBackend> devices;

    public final List<Consumer<? super AdaptationEvent>> listeners = new ArrayList<>();

    /** A sensor to read in place of the machine's. */
    public @Nullable Sensor sensor;

    /** Wraps each back end as it opens. */
    public @Nullable UnaryOperator<Backend.Library> decorator;

    /** False for a tool that only looks at a program's files, and must not write its own telemetry over them. */
    public boolean reporting = true;

    /** True for the process-wide engine, which is never closed. */
    public boolean shared;

    public final List<CustomVariant<?>> variants = new ArrayList<>();
    public final List<CustomCode<?, ?>> families = new ArrayList<>();
    public @Nullable Executor executor;
}
