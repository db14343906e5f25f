package dev.himada.bench.report;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.bench.study.Study;
import dev.himada.bench.study.StudyTrial;
import dev.himada.bench.study.TrialResults;
import java.util.List;
import java.util.Locale;

/** Writes the results of a study, with every sample, as JSON. */
public final class StudyJson {
    private StudyJson() {}

    public static String of(Study study, List<String> notes, List<String> failures, List<TrialResults> results) {
        ObjectNode root = new ObjectMapper().createObjectNode().put("study", study.label());
        notes.forEach(root.putArray("notes")::add);
        failures.forEach(root.putArray("failures")::add);
        ArrayNode rows = root.putArray("results");
        for (TrialResults result : results) {
            StudyTrial trial = result.trial();
            ObjectNode row = rows.addObject().put("family", trial.work().family());
            trial.work().shape().forEach(row.putArray("shape")::add);
            row.put("threads", trial.threads())
                    .put("variant", result.selected())
                    .put("fastest_rival", result.rival().name())
                    .put("speed_up", result.ratio())
                    .put("spread", result.spread());
            if (study == Study.SAFEPOINTS) {
                row.put("collector", trial.collector());
            } else if (study != Study.DATA) {
                row.put("rate", result.rate()).put("rate_unit", result.rateUnit());
            }
            result.roofline().ifPresent(share -> row.put("share_of_roofline", share));
            result.skipped().forEach(row.putObject("skipped")::put);
            ArrayNode contenders = row.putArray("contenders");
            for (TrialResults.Times times : result.times()) {
                ObjectNode one = contenders
                        .addObject()
                        .put("name", times.name())
                        .put("role", times.role().name().toLowerCase(Locale.ROOT))
                        .put("nanos", times.median())
                        .put("speed_up", result.ratio(times));
                times.nanos().forEach(one.putArray("samples")::add);
            }
        }
        return root.toPrettyString() + "\n";
    }
}
