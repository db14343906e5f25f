package dev.himada.bench.report;

import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialResults;
import dev.himada.tools.chart.RatioChart;
import java.util.List;

/** Draws each trial's ratio to the fastest peer, with a panel for each type and thread count. */
public final class PeersChart {
    private PeersChart() {}

    public static String of(List<TrialResults> all) {
        return RatioChart.of(
                        "Himada's speed over the fastest peer in each cell",
                        all.stream().map(PeersChart::bar).toList())
                .toString();
    }

    private static RatioChart.Bar bar(TrialResults result) {
        StudyTrial trial = result.trial();
        return new RatioChart.Bar(
                trial.work().operation() + " " + trial.size().replace("^3", "³"),
                trial.work().type().label() + ", " + trial.threads() + (trial.threads() == 1 ? " thread" : " threads"),
                result.ratio());
    }
}
