package dev.himada.bench.study;

import dev.himada.tools.timing.ReportRow;
import java.util.Locale;

/** The studies in which the engine and its rivals take turns within one JVM. */
public enum Study {
    PEERS,
    REGRET,
    SAFEPOINTS,
    DISPATCH,
    DATA;

    String label() {
        return name().toLowerCase(Locale.ROOT);
    }

    ReportRow measure(StudyTrial trial) {
        return switch (this) {
            case PEERS -> PeerStudy.measure(trial);
            case REGRET -> EngineStudies.regret(trial);
            case SAFEPOINTS -> SafepointStudy.measure(trial);
            case DISPATCH -> EngineStudies.dispatch(trial);
            case DATA -> EngineStudies.data(trial);
        };
    }
}
