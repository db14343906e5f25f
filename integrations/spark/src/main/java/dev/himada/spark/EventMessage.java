package dev.himada.spark;

import dev.himada.AdaptationEvent;
import java.time.Instant;

/** An event as it travels to the driver: as strings, since Spark's RPC layer may not see the application's classes. */
record EventMessage(
        String executorId,
        Instant timestamp,
        String family,
        String bucket,
        String kernelBefore,
        String kernelAfter,
        String reason)
        implements ExecutorEvent {

    static String[] encode(String executorId, AdaptationEvent event) {
        return new String[] {
            executorId,
            event.timestamp().toString(),
            event.family(),
            event.bucket(),
            event.kernelBefore(),
            event.kernelAfter(),
            event.reason()
        };
    }

    static EventMessage decode(String[] fields) {
        return new EventMessage(
                fields[0], Instant.parse(fields[1]), fields[2], fields[3], fields[4], fields[5], fields[6]);
    }

    @Override
    public String toString() {
        return "executor " + executorId + ": " + family + " " + bucket + " " + kernelBefore + " -> " + kernelAfter
                + ", " + reason;
    }
}
