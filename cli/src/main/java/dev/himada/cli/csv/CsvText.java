package dev.himada.cli.csv;

import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.UncheckedIOException;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.nio.charset.CodingErrorAction;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.csv.CSVException;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/**
 * A text file cut into cells.
 *
 * @param guessed whether neither the user nor a {@code sep=} line named the delimiter
 * @param rows the records that hold something
 * @param emptyLines the lines of those that have cells, all of them empty
 */
record CsvText(char delimiter, boolean guessed, List<CsvRow> rows, List<Long> emptyLines) {
    /**
     * The delimiters, in order of preference. The later ones also occur inside numbers, so they count only where the
     * earlier ones are absent.
     */
    private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',', ' ');

    private static final long MAX_BYTES = 1_000_000_000;
    private static final int SAMPLED_LINES = 200;
    private static final Pattern SEP = Pattern.compile("\"?sep=(.)\"?[,;\\s]*", Pattern.CASE_INSENSITIVE);
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
    private static final Pattern SPECIAL = Pattern.compile("nan|inf(inity)?|(?<=[\\d.,])e", Pattern.CASE_INSENSITIVE);

    static CsvText of(Path file, CsvDialect dialect) throws IOException {
        if (Files.size(file) > MAX_BYTES) {
            throw new IOException("it is larger than 1 GB, which is the limit for text: save it as .npy");
        }
        try {
            return of(file, unicodeDecoder(file), dialect);
        } catch (CharacterCodingException e) {
            // What Excel's plain "CSV" is in western Europe and the Americas.
            return of(
                    file,
                    Charset.forName("windows-1252").newDecoder().onUnmappableCharacter(CodingErrorAction.REPLACE),
                    dialect);
        }
    }

    private static CharsetDecoder unicodeDecoder(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            int mark = in.read() << 8 | in.read();
            return (mark == 0xfffe || mark == 0xfeff ? StandardCharsets.UTF_16 : StandardCharsets.UTF_8).newDecoder();
        }
    }

    private static CsvText of(Path file, CharsetDecoder decoder, CsvDialect dialect) throws IOException {
        try (BufferedReader in = new BufferedReader(new InputStreamReader(Files.newInputStream(file), decoder))) {
            Iterator<String> lines = in.lines().map(CsvLines::plain).iterator();
            String first = lines.hasNext() ? lines.next() : "";
            Matcher sep = SEP.matcher(first);
            boolean declared = sep.matches();
            int skipped = Math.max(declared ? 1 : 0, Objects.requireNonNullElse(dialect.skipLines(), 0));
            for (int line = 1; line < skipped && lines.hasNext(); line++) {
                lines.next();
            }
            List<String> start = new ArrayList<>(skipped == 0 ? List.of(first) : List.of());
            for (int filled = 0;
                    filled < SAMPLED_LINES && lines.hasNext();
                    filled += start.getLast().isBlank() ? 0 : 1) {
                start.add(lines.next());
            }
            Character given = dialect.delimiter();
            char delimiter = given != null ? given : declared ? sep.group(1).charAt(0) : guess(start, dialect);
            Stream<String> rest =
                    Stream.generate(() -> lines.hasNext() ? lines.next() : null).takeWhile(Objects::nonNull);
            CsvLines body = new CsvLines(Stream.concat(start.stream(), rest).iterator(), delimiter == ' ');
            CsvRows rows = new CsvRows((int) Files.size(file));
            List<Long> emptyLines = split(body, delimiter, skipped, titles(start, delimiter), rows);
            return new CsvText(delimiter, given == null && !declared, rows, emptyLines);
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
    }

    /** Titles hold any punctuation, so the lines without words decide. */
    private static char guess(List<String> lines, CsvDialect dialect) {
        List<String> sample = lines.stream()
                .filter(line -> !line.isBlank() && !line.startsWith("# "))
                .limit(SAMPLED_LINES)
                .toList();
        List<String> numeric = sample.stream().filter(CsvText::isNumeric).toList();
        List<String> evidence = (numeric.isEmpty() ? sample.reversed().stream().limit(1) : numeric.stream())
                .map(line -> QUOTED.matcher(line).replaceAll("0").strip())
                .toList();
        for (char candidate : DELIMITERS) {
            boolean taken = candidate == ',' && dialect.decimal() == DecimalMark.COMMA;
            if (!taken && evidence.stream().anyMatch(line -> line.indexOf(candidate) >= 0)) {
                return candidate;
            }
        }
        // One column, in which a comma can be only inside quotes or a decimal mark.
        return dialect.decimal() == DecimalMark.COMMA ? '\t' : ',';
    }

    private static boolean isNumeric(String line) {
        String rest = SPECIAL.matcher(line).replaceAll("0");
        return rest.chars().noneMatch(Character::isLetter) && rest.chars().anyMatch(Character::isDigit);
    }

    /** Returns how many lines come before the first that has a number for a cell, whatever its quotes. */
    private static long titles(List<String> lines, char delimiter) {
        Pattern between = Pattern.compile(String.valueOf(delimiter), Pattern.LITERAL);
        return lines.stream()
                .takeWhile(line -> between.splitAsStream(line.replace("\"", ""))
                        .map(String::strip)
                        .noneMatch(DecimalMark::isNumber))
                .count();
    }

    /** Adds the records that hold something to {@code rows}, and returns the lines of those with only empty cells. */
    private static List<Long> split(CsvLines lines, char delimiter, int skipped, long titles, CsvRows rows)
            throws IOException {
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(!Character.isWhitespace(delimiter))
                .get();
        List<Long> emptyLines = new ArrayList<>();
        long line = skipped + 1L;
        try (CSVParser parser = CSVParser.parse(lines, format)) {
            for (CSVRecord record : parser) {
                List<String> cells = record.stream().map(String::strip).toList();
                int width = cells.size();
                while (width > 0 && cells.get(width - 1).isEmpty()) {
                    width--;
                }
                if (width > 0) {
                    rows.append((int) line, cells.subList(0, width));
                } else if (cells.size() > 1 || !lines.wasBlank((int) line - skipped - 1)) {
                    emptyLines.add(line);
                }
                line = skipped + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            if (!(e.getCause() instanceof CSVException)) {
                throw e;
            }
            throw new IOException(
                    "line " + line + ": a quote is not closed where its cell ends: mend it,"
                            + " or name the right --delimiter"
                            + (line <= skipped + titles ? "; give --skip " + line + " if this is a title" : ""),
                    e);
        }
        return emptyLines;
    }
}
