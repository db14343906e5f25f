package dev.himada.bench.study;

import dev.himada.tools.timing.ReportRow;

/** The benchmarks whose trials each run in a JVM of their own. */
public enum Study {
    GRID,
    PEERS,
    REGRET,
    SAFEPOINTS,
    DISPATCH,
    DATA,
    CONTENTION;

    ReportRow measure(StudyTrial trial) {
        return switch (this) {
            case GRID -> Grid.time(trial);
            case PEERS -> PeerStudy.measure(trial);
            case REGRET -> RegretStudy.measure(trial);
            case SAFEPOINTS -> CompanyStudies.safepoints(trial);
            case DISPATCH -> EngineStudies.dispatch(trial);
            case DATA -> EngineStudies.data(trial);
            case CONTENTION -> CompanyStudies.contention(trial);
        };
    }
}
