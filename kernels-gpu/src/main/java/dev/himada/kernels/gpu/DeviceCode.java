package dev.himada.kernels.gpu;

import dev.himada.internal.memory.Element;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Optional;

/** The device code that the build has put in the jar. */
public final class DeviceCode {
    private DeviceCode() {}

    public static String openCl() {
        return read("kernels.cl").orElseThrow(() -> new IllegalStateException("kernels.cl is missing from the jar"));
    }

    /** Returns nothing if the jar was built without nvcc. */
    public static Optional<String> ptx(Element element) {
        return read("kernels-" + element.label() + ".ptx");
    }

    /** Returns a text that changes with the kernels. */
    public static String version() {
        return Integer.toHexString(openCl().hashCode());
    }

    private static Optional<String> read(String name) {
        try (InputStream in = DeviceCode.class.getResourceAsStream(name)) {
            return in == null ? Optional.empty() : Optional.of(new String(in.readAllBytes(), StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
