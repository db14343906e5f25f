import java.lang.reflect.Field;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The contents of {@code signatures.txt}, which describes its own syntax. The constants are by their names in C. */
record Table(List<Signature> signatures, Map<String, Integer> constants) {
    private static final Pattern SIGNATURE = Pattern.compile("(void|long|int|double) (\\w+)\\((.+)\\)");
    private static final Pattern CONSTANT = Pattern.compile("(\\w+) = ([\\w.$]+)\\.(\\w+)");
    private static final Pattern NUMBER = Pattern.compile("(long|int|double|boolean) (\\w+)");
    private static final Pattern OPERAND = Pattern.compile("(const )?(cell|byte)\\[] (\\w+)");
    private static final Pattern POINTER =
            Pattern.compile("(const )?(Memory|Own|Wrapped)<(cell|byte|int|long|double|void)> (\\w+)");

    /** Reads the constants' values from the class path. */
    static Table parse(String text) {
        Table table = new Table(new ArrayList<>(), new LinkedHashMap<>());
        for (String entry :
                text.replaceAll("#.*", "").replaceAll("\\s+", " ").strip().split("; ?")) {
            Matcher signature = SIGNATURE.matcher(entry);
            Matcher constant = CONSTANT.matcher(entry);
            if (signature.matches()) {
                List<Signature.Parameter> parameters = new ArrayList<>();
                for (String parameter : signature.group(3).split(", ")) {
                    parameters.add(parameter(parameter));
                }
                table.signatures.add(new Signature(signature.group(1), signature.group(2), parameters));
            } else if (constant.matches()) {
                table.constants.put(constant.group(1), value(constant.group(2), constant.group(3)));
            } else {
                throw new IllegalArgumentException("'" + entry + "' is neither a signature nor a constant");
            }
        }
        return table;
    }

    private static Signature.Parameter parameter(String text) {
        Matcher number = NUMBER.matcher(text);
        Matcher operand = OPERAND.matcher(text);
        Matcher pointer = POINTER.matcher(text);
        if (number.matches()) {
            return new Signature.Parameter(Signature.Kind.NUMBER, number.group(1), false, number.group(2));
        } else if (operand.matches()) {
            return new Signature.Parameter(
                    Signature.Kind.OPERAND, operand.group(2), operand.group(1) != null, operand.group(3));
        } else if (pointer.matches()) {
            Signature.Kind kind = Signature.Kind.valueOf(pointer.group(2).toUpperCase(Locale.ROOT));
            return new Signature.Parameter(kind, pointer.group(3), pointer.group(1) != null, pointer.group(4));
        }
        throw new IllegalArgumentException("'" + text + "' is not a parameter");
    }

    private static int value(String owner, String name) {
        try {
            Field field = Class.forName("dev.himada." + owner).getDeclaredField(name);
            field.setAccessible(true);
            if (field.get(null) instanceof Integer value) {
                return value;
            }
            throw new IllegalArgumentException(owner + "." + name + " is not an int");
        } catch (ReflectiveOperationException e) {
            throw new IllegalArgumentException("there is no constant " + owner + "." + name, e);
        }
    }
}
