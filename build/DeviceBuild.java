import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * Puts the GPU kernels into the resources: {@code java DeviceBuild.java SOURCES HEADERS OUTPUT optional|required}.
 *
 * <p>The sources and the generated headers are joined into one file of kernels and one of the functions of formulas, which an OpenCL driver compiles at run time and nvcc compiles to PTX now.
 * The compiler is {@code $NVCC} or else the path's. Without one CUDA is left out, with a warning, unless it is required.
 */
final class DeviceBuild {
    private static final List<String> COMMON =
            List.of("constants.h", "operations.h", "dialect.cl", "primitives.cl", "formulas.h", "team.cl");

    private static final List<String> KERNELS = List.of(
            "running_sum.cl",
            "elements.cl",
            "map.cl",
            "fold.cl",
            "extreme.cl",
            "best.cl",
            "softmax.cl",
            "rows.cl",
            "score.cl",
            "screen.cl",
            "matmul.cl",
            "halves.cl",
            "attention.cl");

    private static final String FLAGS = "-x cu -ptx -arch=compute_75 --fmad=false -Werror all-warnings";

    private DeviceBuild() {}

    public static void main(String[] args) throws IOException, InterruptedException {

        Optional<String> nvcc = nvcc();
        if (nvcc.isEmpty() && args[3].equals("required")) {
            System.out.println(
                    "[ERROR] A release needs the PTX: put the CUDA toolkit's nvcc on the path, or name it in NVCC.");
            System.exit(1);
        }
        if (nvcc.isEmpty()) {
            System.out.println(
                    "[WARNING] No nvcc was found, so the CUDA back end is left out. OpenCL is not affected.");
        }
        build(args, nvcc, "kernels", "", KERNELS, FLAGS);
        // Relocatable code keeps the functions that no kernel calls yet.
        build(args, nvcc, "formula", "#define ALL_FUNCTIONS\n", List.of("formula.cl"), FLAGS + " -rdc=true");
    }

    private static void build(
            String[] args, Optional<String> nvcc, String module, String preamble, List<String> own, String flags)
            throws IOException, InterruptedException {
        StringBuilder text = new StringBuilder(preamble);
        for (String name : Stream.concat(COMMON.stream(), own.stream()).toList()) {
            text.append(Files.readString(Path.of(args[name.endsWith(".h") ? 1 : 0], name)));
        }
        Path output = Files.createDirectories(Path.of(args[2]));
        Path source = output.resolve(module + ".cl");
        boolean changed = !Files.exists(source) || !Files.readString(source).contentEquals(text);
        Files.writeString(source, text);
        for (int bits : new int[] {32, 64}) {
            Path ptx = output.resolve(module + "-f" + bits + ".ptx");
            if (changed) {
                Files.deleteIfExists(ptx);
            }
            if (nvcc.isPresent() && !Files.exists(ptx)) {
                List<String> command = new ArrayList<>(List.of(nvcc.get()));
                command.addAll(List.of(flags.split(" ")));
                command.addAll(List.of("-DBITS=" + bits, source.toString(), "-o", ptx.toString()));
                if (new ProcessBuilder(command).inheritIO().start().waitFor() != 0) {
                    throw new IOException("failed: " + String.join(" ", command));
                }
            }
        }
    }

    private static Optional<String> nvcc() {
        String named = System.getenv("NVCC");
        if (named != null) {
            return Optional.of(named).filter(name -> !name.isBlank());
        }
        return Stream.of(System.getenv().getOrDefault("PATH", "").split(File.pathSeparator))
                .flatMap(folder -> Stream.of(Path.of(folder, "nvcc"), Path.of(folder, "nvcc.exe")))
                .filter(Files::isExecutable)
                .map(Path::toString)
                .findFirst();
    }
}
