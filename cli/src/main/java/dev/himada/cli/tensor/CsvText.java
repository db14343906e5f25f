package dev.himada.cli.tensor;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.text.Normalizer;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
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
    /** The later ones also occur inside numbers, so they count only where the earlier ones are absent. */
    private static final List<Character> DELIMITERS = List.of('\t', ';', '|', ',', ' ');

    private static final int SAMPLED_LINES = 200;
    private static final Pattern SEP = Pattern.compile("\"?sep=(.)\"?[,;\\s]*", Pattern.CASE_INSENSITIVE);
    private static final Pattern QUOTED = Pattern.compile("\"[^\"]*+\"");
    private static final Pattern SPECIAL = Pattern.compile("nan|inf(inity)?|(?<=[\\d.,])e", Pattern.CASE_INSENSITIVE);
    private static final Pattern FULL_WIDTH = Pattern.compile("[\uff01-\uff5e]");
    private static final Pattern SPACES = Pattern.compile(" {2,}");

    static CsvText of(byte[] bytes, CsvDialect dialect) throws IOException {
        List<String> lines = decode(bytes).lines().toList();
        Matcher sep = SEP.matcher(lines.isEmpty() ? "" : lines.getFirst());
        boolean declared = sep.matches();
        int skipped = Math.max(declared ? 1 : 0, Objects.requireNonNullElse(dialect.skipLines(), 0));
        List<String> body = lines.subList(Math.min(skipped, lines.size()), lines.size());
        Character given = dialect.delimiter();
        char delimiter = given != null ? given : declared ? sep.group(1).charAt(0) : guess(body, dialect);
        return split(body, delimiter, given == null && !declared, skipped);
    }

    private static String decode(byte[] bytes) throws IOException {
        String text;
        if (bytes.length >= 2 && (bytes[0] == -1 && bytes[1] == -2)) {
            text = new String(bytes, StandardCharsets.UTF_16LE);
        } else if (bytes.length >= 2 && (bytes[0] == -2 && bytes[1] == -1)) {
            text = new String(bytes, StandardCharsets.UTF_16BE);
        } else {
            try {
                text = StandardCharsets.UTF_8
                        .newDecoder()
                        .decode(ByteBuffer.wrap(bytes))
                        .toString();
            } catch (CharacterCodingException _) {
                // What Excel's plain "CSV" is in western Europe and the Americas.
                text = new String(bytes, Charset.forName("windows-1252"));
            }
        }
        if (text.indexOf('\0') >= 0) {
            throw new IOException("neither .npy nor text: save it as CSV, in UTF-8");
        }
        // East Asian keyboards type full-width forms. NFKC would mend those, but also turn 10² into 102.
        text = FULL_WIDTH
                .matcher(text)
                .replaceAll(wide -> Matcher.quoteReplacement(Normalizer.normalize(wide.group(), Normalizer.Form.NFKC)));
        // Spreadsheets pad and group digits with spaces that do not break.
        return text.replace("\ufeff", "")
                .replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .replace('\u2009', ' ');
    }

    /** Titles hold any punctuation, so the lines without words decide. */
    private static char guess(List<String> lines, CsvDialect dialect) {
        List<String> sample = lines.stream()
                .filter(line -> !line.isBlank())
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

    private static CsvText split(List<String> lines, char delimiter, boolean guessed, int skipped) throws IOException {
        StringBuilder text = new StringBuilder();
        for (String line : lines) {
            text.append(delimiter == ' ' ? SPACES.matcher(line.strip()).replaceAll(" ") : line)
                    .append('\n');
        }
        CSVFormat format = CSVFormat.RFC4180
                .builder()
                .setDelimiter(delimiter)
                .setIgnoreSurroundingSpaces(!Character.isWhitespace(delimiter))
                .get();
        List<CsvRow> rows = new ArrayList<>();
        List<Long> emptyLines = new ArrayList<>();
        long line = skipped + 1L;
        try (CSVParser parser = CSVParser.parse(text.toString(), format)) {
            for (CSVRecord record : parser) {
                List<String> cells = record.stream().map(String::strip).toList();
                int width = cells.size();
                while (width > 0 && cells.get(width - 1).isEmpty()) {
                    width--;
                }
                if (width > 0) {
                    rows.add(new CsvRow(line, cells.subList(0, width)));
                } else if (cells.size() > 1
                        || !lines.get((int) line - skipped - 1).isBlank()) {
                    emptyLines.add(line);
                }
                line = skipped + parser.getCurrentLineNumber() + 1;
            }
        } catch (UncheckedIOException e) {
            throw new IOException(
                    "line " + line + ": a quote is not closed where its cell ends: mend it, name the right"
                            + " --delimiter, or give --skip " + line + " if this is a title",
                    e);
        }
        return new CsvText(delimiter, guessed, rows, emptyLines);
    }
}
