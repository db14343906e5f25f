package dev.himada.observe;

import dev.himada.AdaptationEvent;
import dev.himada.BackendStatus;
import dev.himada.Snapshot;
import dev.himada.api.DeviceCounters;
import dev.himada.api.Storage;
import dev.himada.dispatch.Bucket;
import dev.himada.policy.Account;
import dev.himada.store.Telemetry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.OptionalInt;
import java.util.TreeMap;

/** The one implementation of a snapshot. */
public record EngineSnapshot(
        Instant since,
        Instant taken,
        List<BackendStatus> backends,
        List<Row> rows,
        OptionalInt pressure,
        List<AdaptationEvent> decisions,
        DeviceCounters device,
        Map<String, Long> solves,
        Map<String, Long> solveFallbacks,
        Duration tuningTime,
        long races)
        implements Snapshot {
    /** The one implementation of a bucket's state. */
    public record Row(
            String family,
            String bucket,
            Storage storage,
            String shape,
            String selected,
            String firstChoice,
            String reason,
            Account account)
            implements Snapshot.Bucket {
        @Override
        public long calls() {
            return account.calls();
        }

        @Override
        public Duration time() {
            return account.time();
        }

        @Override
        public Duration savedOverFirstChoice() {
            return account.savedOverFirstChoice();
        }

        @Override
        public Duration savedOverPlainJava() {
            return account.savedOverPlainJava();
        }

        @Override
        public boolean plainJavaEstimated() {
            return account.plainJavaEstimated();
        }

        @Override
        public long races() {
            return account.races();
        }

        @Override
        public boolean leftFirstChoice() {
            return account.leftFirstChoice();
        }
    }

    @Override
    public List<Bucket> buckets() {
        return Collections.unmodifiableList(rows);
    }

    @Override
    public Map<String, Usage> families() {
        return Collections.unmodifiableMap(accounts());
    }

    /** Returns the totals of each family that has had calls. */
    Map<String, Account> accounts() {
        Map<String, Account> families = new TreeMap<>();
        for (Row row : rows) {
            if (row.calls() > 0) {
                families.merge(row.family, row.account, Account::plus);
            }
        }
        return families;
    }

    @Override
    public String toJson() {
        return Telemetry.json(this);
    }
}
