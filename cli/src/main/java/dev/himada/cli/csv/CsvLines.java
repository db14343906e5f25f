package dev.himada.cli.csv;

import java.io.IOException;
import java.io.Reader;
import java.io.UncheckedIOException;
import java.nio.CharBuffer;
import java.text.Normalizer;
import java.util.BitSet;
import java.util.Iterator;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Feeds a parser the lines of a file one by one, with unusual spaces and digits made plain. */
final class CsvLines extends Reader {
    private static final Pattern FULL_WIDTH = Pattern.compile("[\uff01-\uff5e]");
    private static final Pattern SPACES = Pattern.compile(" {2,}");

    private final Iterator<String> lines;
    private final boolean spaceSeparated;
    private final BitSet blank = new BitSet();
    private int count;
    private CharBuffer rest = CharBuffer.allocate(0);

    CsvLines(Iterator<String> lines, boolean spaceSeparated) {
        this.lines = lines;
        this.spaceSeparated = spaceSeparated;
    }

    static String plain(String line) {
        if (line.indexOf('\0') >= 0) {
            throw new UncheckedIOException(new IOException(
                    "neither text in UTF-8 nor a .npy, .npz, .safetensors, .fvecs, .ivecs or .bvecs file"));
        }
        // East Asian keyboards type full-width forms. NFKC would mend those, but also turn 10² into 102.
        String narrow = FULL_WIDTH
                .matcher(line)
                .replaceAll(wide -> Matcher.quoteReplacement(Normalizer.normalize(wide.group(), Normalizer.Form.NFKC)));
        // Spreadsheets pad and group digits with spaces that do not break.
        return narrow.replace("\ufeff", "")
                .replace('\u00a0', ' ')
                .replace('\u202f', ' ')
                .replace('\u2009', ' ');
    }

    /** Returns whether a line that has been read, counted from 0, was blank. */
    boolean wasBlank(int line) {
        return blank.get(line);
    }

    @Override
    public int read(char[] into, int offset, int length) throws IOException {
        try {
            if (!rest.hasRemaining()) {
                if (!lines.hasNext()) {
                    return -1;
                }
                String line = lines.next();
                blank.set(count++, line.isBlank());
                rest = CharBuffer.wrap(
                        (spaceSeparated ? SPACES.matcher(line.strip()).replaceAll(" ") : line) + "\n");
            }
        } catch (UncheckedIOException e) {
            throw e.getCause();
        }
        int taken = Math.min(length, rest.remaining());
        rest.get(into, offset, taken);
        return taken;
    }

    @Override
    public void close() {}
}
