package dev.himada.device;

import dev.himada.api.Device;
import dev.himada.api.DeviceException;
import dev.himada.api.MatmulBatch;
import dev.himada.internal.Family;
import dev.himada.internal.device.DeviceFailure;
import dev.himada.ops.device.Residence;
import dev.himada.settings.Settings;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** An engine's device: a GPU's residence, or the host's. */
public final class EngineDevice implements Device, FloatOperations, DoubleOperations {
    final Residence residence;
    final HostResidence host;
    final BiConsumer<Family<?>, @Nullable String> requireVerified;
    final Consumer<DeviceFailure> fellBack;
    private final ResidentCalls calls;

    /**
     * Wraps a residence, which is {@code host} where there is no GPU.
     *
     * @param requireVerified throws a {@link DeviceException} unless the residence's kernel of a family, or a named variant of it, is known to be right
     * @param fellBack is told when the host finishes a batch
     */
    public EngineDevice(
            Residence residence,
            HostResidence host,
            BiConsumer<Family<?>, @Nullable String> requireVerified,
            Consumer<DeviceFailure> fellBack,
            Settings settings) {
        this.residence = residence;
        this.host = host;
        this.requireVerified = requireVerified;
        this.fellBack = fellBack;
        this.calls = new ResidentCalls(residence, requireVerified, settings);
    }

    @Override
    public ResidentCalls calls() {
        return calls;
    }

    @Override
    public String name() {
        return residence.name();
    }

    @Override
    public void synchronize() {
        calls.synchronize();
    }

    @Override
    public MatmulBatch batch() {
        return new Batch(this);
    }

    /** Waits for the operations under way, and refuses any more. */
    public void close() {
        calls.close();
        host.close();
    }

    @Override
    public String toString() {
        return name();
    }
}
