package dev.himada.analysis.query;

import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The tables and notes that a view produces, before they are formatted as text, JSON or HTML.
 *
 * @param notes what a reader must know to trust it
 * @param lacking what to record, if the trace cannot answer
 * @param regressed whether it found a regression
 */
public record ViewAnswer(List<Section> sections, List<String> notes, Optional<String> lacking, boolean regressed) {
    public static ViewAnswer of(Section... sections) {
        return new ViewAnswer(List.of(sections), List.of(), Optional.empty(), false);
    }

    public static ViewAnswer lacking(String advice) {
        return new ViewAnswer(List.of(), List.of(), Optional.of(advice), false);
    }

    public ViewAnswer noting(String note) {
        return noting(List.of(note));
    }

    public ViewAnswer noting(List<String> more) {
        return new ViewAnswer(
                sections, Stream.concat(notes.stream(), more.stream()).toList(), lacking, regressed);
    }

    public ViewAnswer limited(int rows) {
        return new ViewAnswer(sections.stream().map(one -> one.limited(rows)).toList(), notes, lacking, regressed);
    }
}
