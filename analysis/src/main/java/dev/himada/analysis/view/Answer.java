package dev.himada.analysis.view;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What a view found, free of any way of showing it.
 *
 * @param notes what a reader must know to trust it
 * @param lacking what to record, if the trace cannot answer
 * @param regressed whether it found a regression
 */
public record Answer(List<Section> sections, List<String> notes, Optional<String> lacking, boolean regressed) {
    static Answer of(Section... sections) {
        return new Answer(List.of(sections), List.of(), Optional.empty(), false);
    }

    static Answer lacking(String advice) {
        return new Answer(List.of(), List.of(), Optional.of(advice), false);
    }

    Answer noting(String note) {
        return noting(List.of(note));
    }

    Answer noting(List<String> more) {
        return new Answer(sections, Stream.concat(notes.stream(), more.stream()).toList(), lacking, regressed);
    }

    Answer limited(int rows) {
        return new Answer(sections.stream().map(one -> one.limited(rows)).toList(), notes, lacking, regressed);
    }
}
