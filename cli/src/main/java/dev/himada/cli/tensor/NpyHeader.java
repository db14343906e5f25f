package dev.himada.cli.tensor;

import dev.himada.tools.workload.ElementType;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The Python dictionary that describes the array in a {@code .npy} file. */
final class NpyHeader {
    /** The first bytes of every file, in ISO 8859-1. */
    static final String MAGIC = "\u0093NUMPY";

    private static final Pattern DESCR = entry("descr", "['\"]([<>=|]?)([^'\"]{0,40})['\"]");
    private static final Pattern FIELDS = entry("descr", "\\[");
    private static final Pattern FORTRAN_ORDER = entry("fortran_order", "(True|False)\\b");
    private static final Pattern SHAPE = entry("shape", "\\(([^)]*)\\)");

    /** Python 2 wrote an L after long integers. */
    private static final Pattern SIDE = Pattern.compile("\\s*+(\\d{1,30})L?\\s*+");

    private NpyHeader() {}

    private static Pattern entry(String key, String value) {
        return Pattern.compile("['\"]" + key + "['\"]\\s*+:\\s*+" + value);
    }

    /**
     * Parses the header of an array of one of the {@link ElementType}s.
     *
     * @throws IOException saying what is wrong, if it is anything else
     */
    static StoredArray parse(String text) throws IOException {
        if (FIELDS.matcher(text).find()) {
            throw StoredArray.unsupported("with named fields");
        }
        MatchResult descr = find(DESCR, text, "descr");
        ElementType type = Stream.of(ElementType.values())
                .filter(known -> known != ElementType.BF16 && code(known).equals(descr.group(2)))
                .findFirst()
                .orElseThrow(() -> StoredArray.unsupported("'" + descr.group(1) + descr.group(2) + "'"));
        ByteOrder order = switch (descr.group(1)) {
            case "<" -> ByteOrder.LITTLE_ENDIAN;
            case ">" -> ByteOrder.BIG_ENDIAN;
            default -> ByteOrder.nativeOrder();
        };
        boolean fortranOrder =
                find(FORTRAN_ORDER, text, "fortran_order").group(1).equals("True");
        return new StoredArray(
                type, order, fortranOrder, sides(find(SHAPE, text, "shape").group(1)));
    }

    private static List<Integer> sides(String tuple) throws IOException {
        String[] items = tuple.split(",", -1);
        int count = items[items.length - 1].isBlank() ? items.length - 1 : items.length;
        if (count > StoredArray.MAX_SIDES) {
            throw malformed("shape");
        }
        List<BigInteger> sides = new ArrayList<>();
        for (int i = 0; i < count; i++) {
            Matcher side = SIDE.matcher(items[i]);
            if (!side.matches()) {
                throw malformed("shape");
            }
            sides.add(new BigInteger(side.group(1)));
        }
        return StoredArray.checkedShape(sides);
    }

    private static MatchResult find(Pattern entry, String text, String key) throws IOException {
        return entry.matcher(text).results().findFirst().orElseThrow(() -> malformed(key));
    }

    private static IOException malformed(String key) {
        return new IOException("damaged header: it has no valid '" + key + "'");
    }

    /** Returns NumPy's code for a type, such as {@code f4}. It has none for bf16. */
    private static String code(ElementType type) {
        return type.label().substring(0, 1) + type.bytes();
    }

    /** Returns the dictionary as NumPy writes it, for little-endian elements in C order. */
    static String text(Tensor tensor) {
        String sides = tensor.shape().stream().map(Object::toString).collect(Collectors.joining(", "));
        return "{'descr': '<" + code(tensor.type()) + "', 'fortran_order': False, 'shape': (" + sides
                + (tensor.shape().size() == 1 ? "," : "") + "), }";
    }
}
