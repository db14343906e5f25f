package dev.himada.cli.report;

import dev.himada.tools.terminal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Locale;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Markup, which can be made only by filling a template, so that any text that goes in stays text. */
final class Html {
    private final String markup;

    private Html(String markup) {
        this.markup = markup;
    }

    /** Fills a format string. Markup and numbers go in as they are, a collection of markup is joined, and all else is escaped. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
    static Html of(String template, Object... values) {
        return new Html(String.format(
                Locale.ROOT, template, Stream.of(values).map(Html::value).toArray()));
    }

    private static Object value(Object value) {
        return switch (value) {
            case Html html -> html.markup;
            case Number number -> number;
            case Collection<?> parts ->
                parts.stream().map(part -> value(part).toString()).collect(Collectors.joining());
            default ->
                Text.safe(value.toString())
                        .replace("&", "&amp;")
                        .replace("<", "&lt;")
                        .replace(">", "&gt;")
                        .replace("\"", "&quot;")
                        .replace("'", "&#39;");
        };
    }

    /** Returns a resource of this package, as it is. */
    static Html resource(String name) {
        try (InputStream in = Objects.requireNonNull(Html.class.getResourceAsStream(name), name)) {
            return new Html(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Html remark(String text) {
        return of("<p class='remark'>%s</p>\n", text);
    }

    @Override
    public String toString() {
        return markup;
    }
}
