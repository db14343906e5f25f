package dev.himada.observe;

import dev.himada.BackendStatus;
import dev.himada.EngineMXBean;
import dev.himada.Snapshot;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import javax.management.InstanceAlreadyExistsException;
import javax.management.JMException;
import javax.management.ObjectName;
import javax.management.StandardMBean;

/** An engine's place on the platform's MBean server. This class loads only where there is {@code java.management}. */
public final class EngineBean implements EngineMXBean {
    private final Supplier<Snapshot> snapshot;
    private final Runnable reset;

    private EngineBean(Supplier<Snapshot> snapshot, Runnable reset) {
        this.snapshot = snapshot;
        this.reset = reset;
    }

    /** Registers a bean under the lowest id that is free, and returns the action that removes it. */
    static Runnable register(Supplier<Snapshot> snapshot, Runnable reset) {
        var server = ManagementFactory.getPlatformMBeanServer();
        var bean = new StandardMBean(new EngineBean(snapshot, reset), EngineMXBean.class, true);
        for (int id = 1; ; id++) {
            try {
                var name = new ObjectName("dev.himada:type=Engine,id=" + id);
                server.registerMBean(bean, name);
                return () -> {
                    try {
                        server.unregisterMBean(name);
                    } catch (JMException e) {
                        // A management console has removed it already.
                    }
                };
            } catch (InstanceAlreadyExistsException e) {
                // Another engine has this id, perhaps in another class loader.
            } catch (JMException e) {
                throw new IllegalStateException(e);
            }
        }
    }

    private static <T, V> Map<String, V> map(Collection<T> items, Function<T, String> key, Function<T, V> value) {
        return items.stream().collect(Collectors.toMap(key, value, (first, second) -> first, TreeMap::new));
    }

    @Override
    public Map<String, String> getBackends() {
        return map(
                snapshot.get().backends(),
                BackendStatus::name,
                status -> (status.available() ? "" : "missing: ") + status.detail());
    }

    @Override
    public Map<String, String> getSelections() {
        return map(snapshot.get().buckets(), row -> row.family() + " " + row.bucket(), Snapshot.Bucket::selected);
    }

    @Override
    public Map<String, Long> getCalls() {
        return map(
                snapshot.get().families().entrySet(),
                Map.Entry::getKey,
                one -> one.getValue().calls());
    }

    @Override
    public Map<String, Long> getNanos() {
        return map(
                snapshot.get().families().entrySet(),
                Map.Entry::getKey,
                one -> one.getValue().time().toNanos());
    }

    @Override
    public int getPressure() {
        return snapshot.get().pressure().orElse(-1);
    }

    @Override
    public List<String> getDecisions() {
        return snapshot.get().decisions().stream()
                .map(event -> event.timestamp() + " " + event.family() + " " + event.bucket() + ": "
                        + event.kernelBefore() + " -> " + event.kernelAfter() + ", " + event.reason())
                .toList();
    }

    @Override
    public Map<String, Long> getFallbacks() {
        return snapshot.get().device().fallbacks();
    }

    @Override
    public long getTuningNanos() {
        return snapshot.get().tuningTime().toNanos();
    }

    @Override
    public String getJson() {
        return snapshot.get().toJson();
    }

    @Override
    public void reset() {
        reset.run();
    }
}
