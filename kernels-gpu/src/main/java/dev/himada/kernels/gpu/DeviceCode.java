package dev.himada.kernels.gpu;

import dev.himada.internal.memory.Element;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The device code that the build has put in the jar. */
public final class DeviceCode {
    private static final String SOURCE = source("kernels.cl");

    private DeviceCode() {}

    public static String openCl() {
        return SOURCE;
    }

    /** Returns the functions that the kernels of formulas call, in OpenCL C. */
    public static String formulaSource() {
        return source("formula.cl");
    }

    /** Returns them in PTX. */
    public static String formulaPtx(Element element) {
        return source("formula-" + element.label() + ".ptx");
    }

    private static String source(String name) {
        return read(name).orElseThrow(() -> new IllegalStateException(name + " is missing from the jar"));
    }

    /** Returns a whole number that the source defines as a macro, such as a size that launches must agree with. */
    public static int constant(String name) {
        Matcher definition = Pattern.compile("#define " + name + " (\\d+)\\R").matcher(SOURCE);
        if (!definition.find()) {
            throw new IllegalStateException("kernels.cl does not define " + name + " as a number");
        }
        return Integer.parseInt(definition.group(1));
    }

    /** Returns nothing if the jar was built without nvcc. */
    public static Optional<String> ptx(Element element) {
        return read("kernels-" + element.label() + ".ptx");
    }

    /** Returns a text that changes with the kernels. */
    public static String version() {
        return Integer.toHexString(openCl().hashCode() ^ formulaSource().hashCode());
    }

    private static Optional<String> read(String name) {
        try (InputStream in = DeviceCode.class.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
