package dev.himada.bench.study;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.bench.grid.Cell;
import dev.himada.bench.grid.ContenderKind;
import dev.himada.bench.grid.Values;
import dev.himada.bench.peers.TrialContender;
import dev.himada.tools.workload.NarrowWorkload;
import dev.himada.tools.workload.Workload;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;

/** The contenders of the data study: one call of the engine on each kind of values. */
final class DataTrial {
    static final int K = 100;
    static final int LARGE_K = 10_000;

    /** Off the heap all operands are aligned alike, so only their values differ. */
    static final Storage STORAGE = Storage.OFF_HEAP;

    private DataTrial() {}

    /** Returns the contenders, with random values first. A scoring family on floats or bytes runs a top-100. */
    static List<TrialContender> contenders(AdaptiveEngine engine, Workload work) {
        boolean search =
                work.operation().startsWith("score") && NarrowWorkload.of(work).isEmpty();
        List<TrialContender> contenders = new ArrayList<>();
        for (Values values : EnumSet.complementOf(EnumSet.of(Values.USUAL))) {
            Cell cell = new Cell(work, STORAGE, values);
            contenders.add(new TrialContender(
                    values.label(),
                    values == Values.RANDOM ? TrialContender.Role.ENGINE : TrialContender.Role.RIVAL,
                    search ? ContenderKind.topK(engine, cell, K) : ContenderKind.call(engine, cell)));
        }
        if (search) {
            contenders.add(TrialContender.rival(
                    "top-" + LARGE_K, ContenderKind.topK(engine, new Cell(work, STORAGE, Values.RANDOM), LARGE_K)));
        }
        return contenders;
    }
}
