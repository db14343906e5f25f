package dev.himada.ops.formula;

import dev.himada.internal.memory.Element;
import dev.himada.ops.language.Program;
import java.util.Comparator;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Finds the family of a formula, by its name or else by its structure. Engines never forget a family, so there is a limit to each of
 * the two kinds, after which a new formula is tuned with the built-in family of its type.
 */
public final class FormulaFamilies {
    public static final int MOST = 256;

    private final Map<String, FormulaFamily> named = new ConcurrentHashMap<>();
    private final Map<String, FormulaFamily> unnamed = new ConcurrentHashMap<>();

    /** Returns a formula's own family, or null if there is no room for it. */
    public @Nullable FormulaFamily of(@Nullable String name, Element element, Program program) {
        Map<String, FormulaFamily> kind = name == null ? unnamed : named;
        String label = name == null ? HexFormat.of().toHexDigits(program.structure) : name;
        String key = label.concat(element.label());
        if (!kind.containsKey(key) && kind.size() < MOST) {
            kind.putIfAbsent(key, new FormulaFamily(label, element, program));
        }
        FormulaFamily family = kind.get(key);
        if (family != null) {
            family.raceOn(program);
        }
        return family;
    }

    /** Returns the families so far, in the order of their names. */
    public List<FormulaFamily> all() {
        return Stream.concat(named.values().stream(), unnamed.values().stream())
                .sorted(Comparator.comparing(FormulaFamily::name))
                .toList();
    }
}
