package dev.himada.policy;

import dev.himada.Snapshot;
import java.time.Duration;

/** The one implementation of the totals of a bucket or a family. The snapshot, the log and a trace all hold these. */
public record Account(
        long calls,
        Duration time,
        Duration savedOverFirstChoice,
        Duration savedOverPlainJava,
        boolean plainJavaEstimated,
        long races,
        boolean leftFirstChoice)
        implements Snapshot.Usage {
    public Account plus(Account other) {
        return new Account(
                calls + other.calls,
                time.plus(other.time),
                savedOverFirstChoice.plus(other.savedOverFirstChoice),
                savedOverPlainJava.plus(other.savedOverPlainJava),
                plainJavaEstimated || other.plainJavaEstimated,
                races + other.races,
                leftFirstChoice || other.leftFirstChoice);
    }

    /** Says what became of the first choice. */
    public String verdict() {
        return leftFirstChoice ? "changed" : races > 0 ? "the prediction was right" : "not raced";
    }
}
