package dev.himada.ops.language;

import java.util.List;

/** Reads the tokens of a formula, one at a time. */
final class Lexer {
    enum Kind {
        NAME,
        NUMBER,
        SYMBOL,
        END
    }

    private static final List<String> PAIRS =
            List.of("<=", ">=", "==", "!=", "&&", "||", "+=", "-=", "*=", "/=", "%=", "**");
    private static final String SINGLES = "+-*/%<>=!&|^?:(),;";

    private final String text;
    private int end;

    Kind kind = Kind.END;
    String token = "";

    /** Where the token starts in the text. */
    int place;

    /** Whether a line has ended since the token before. */
    boolean startsLine;

    Lexer(String text) {
        this.text = text;
        next();
    }

    boolean is(String symbol) {
        return kind == Kind.SYMBOL && token.equals(symbol);
    }

    /** Moves to the next token, and returns the one that it leaves. */
    String next() {
        String left = token;
        skipBlanks();
        place = end;
        if (end == text.length()) {
            kind = Kind.END;
        } else if (isDigit(end) || (at(end) == '.' && isDigit(end + 1))) {
            kind = Kind.NUMBER;
            skipNumber();
        } else if (isInName(end)) {
            kind = Kind.NAME;
            while (isInName(end)) {
                end++;
            }
        } else if (PAIRS.contains(text.substring(end, Math.min(end + 2, text.length())))) {
            kind = Kind.SYMBOL;
            end += 2;
        } else if (SINGLES.indexOf(at(end)) >= 0) {
            kind = Kind.SYMBOL;
            end++;
        } else {
            char c = at(end);
            String shown = c > ' ' && c < 127 ? "'" + c + "'" : "the character U+%04X".formatted(text.codePointAt(end));
            throw error(place, shown + " has no meaning in a formula");
        }
        token = text.substring(place, end);
        return left;
    }

    private void skipBlanks() {
        startsLine = false;
        for (boolean comment = false; end < text.length(); end++) {
            char c = at(end);
            if (c == '\n' || c == '\r') {
                startsLine = true;
                comment = false;
            } else if (text.startsWith("//", end)) {
                comment = true;
            } else if (!comment && !Character.isWhitespace(c) && !Character.isSpaceChar(c) && c != '\uFEFF') {
                return;
            }
        }
    }

    /** Takes in all that touches the number, so that a misspelt one is reported whole. */
    private void skipNumber() {
        while (isInName(end) || at(end) == '.' || ("+-".indexOf(at(end)) >= 0 && "eE".indexOf(at(end - 1)) >= 0)) {
            end++;
        }
    }

    double number() {
        double value;
        try {
            value = Double.parseDouble(token.replace("_", ""));
        } catch (NumberFormatException e) {
            throw error(place, "'" + token + "' is not a number");
        }
        if (Double.isInfinite(value)) {
            throw error(place, token + " is too large for a double");
        }
        return value;
    }

    private char at(int index) {
        return index < text.length() ? text.charAt(index) : '\0';
    }

    private boolean isDigit(int index) {
        return at(index) >= '0' && at(index) <= '9';
    }

    private boolean isInName(int index) {
        return Character.isLetterOrDigit(at(index)) || at(index) == '_';
    }

    IllegalArgumentException expected(String what) {
        return error(place, "expected " + what + ", but found " + (kind == Kind.END ? "the end" : "'" + token + "'"));
    }

    IllegalArgumentException error(int at, String cause) {
        return error(text, at, cause);
    }

    static IllegalArgumentException error(String text, int at, String cause) {
        List<String> lines = (text.substring(0, at) + " ").lines().toList();
        return new IllegalArgumentException(
                "line " + lines.size() + ", column " + lines.getLast().length() + " of the formula: " + cause);
    }
}
