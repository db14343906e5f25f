package dev.himada.tools.chart;

import dev.himada.tools.terminal.Text;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Collection;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * A piece of HTML or SVG. It is made by filling a template, which escapes every text value, so that a user's text can
 * never become markup.
 */
public final class Markup {
    private final String markup;

    private Markup(String markup) {
        this.markup = markup;
    }

    /** Fills a format string. Markup and numbers go in as they are, a collection of markup is joined, and all else is escaped. */
    @SuppressWarnings("AnnotateFormatMethod") // The annotation would be one more dependency.
    public static Markup of(String template, Object... values) {
        return new Markup(String.format(
                Locale.ROOT, template, Stream.of(values).map(Markup::value).toArray()));
    }

    private static Object value(Object value) {
        return switch (value) {
            case Markup html -> html.markup;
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

    /** Reads and closes a resource of the program's own, such as a style sheet. Its content is not escaped. */
    public static Markup resource(InputStream resource) {
        try (resource) {
            return new Markup(new String(resource.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static Markup remark(String text) {
        return of("<p class='remark'>%s</p>\n", text);
    }

    @Override
    public String toString() {
        return markup;
    }
}
