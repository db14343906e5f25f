package dev.himada.cli.status;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.himada.analysis.query.Roofline;
import dev.himada.api.Storage;
import dev.himada.cli.shell.EngineOptions;
import dev.himada.engine.EngineRuntime;
import dev.himada.engine.Internals;
import dev.himada.internal.Family;
import dev.himada.internal.Shape;
import dev.himada.internal.Variant;
import dev.himada.internal.parallel.Workers;
import dev.himada.ops.Families;
import dev.himada.policy.Timing;
import dev.himada.store.Json;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.UserFiles;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.ToDoubleBiFunction;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Measures this machine's roofline with its own best kernels, and carries one in JSON. */
public final class Rooflines {
    private static final int MATMUL_SIDE = 480;
    private static final long SMALLEST_BYTES = 16 << 10;
    private static final long LARGEST_BYTES = 64 << 20;

    private Rooflines() {}

    /** Takes the peak from a matmul that fits the caches, and the bandwidths from dot products of growing length. */
    public static Roofline measure(EngineOptions options) {
        try (EngineRuntime core = Internals.of(options.observer()
                .frozen(false)
                .deterministic(false)
                .backends("native")
                .device("cpu")
                .start())) {
            List<Roofline.BandwidthLevel> levels = new ArrayList<>();
            for (long bytes = SMALLEST_BYTES; bytes <= LARGEST_BYTES; bytes *= 4) {
                levels.add(new Roofline.BandwidthLevel(
                        bytes, best(core, "dot.f32", bytes / (2 * Float.BYTES), Family::bytes)));
            }
            return new Roofline(
                    best(core, "matmul.f32", MATMUL_SIDE, Family::flops),
                    best(core, "matmul.f64", MATMUL_SIDE, Family::flops),
                    levels);
        }
    }

    private static Roofline.Ceiling best(
            EngineRuntime core, String name, long size, ToDoubleBiFunction<Family<?>, Shape> work) {
        Family<?> family = Families.named(name);
        Shape shape = family.sizing().shape(size);
        // The best time of two races is taken, because the first shares the machine with the JIT.
        List<Map.Entry<String, Timing>> timings = Stream.generate(() -> core.calibrate(family, Storage.HEAP, shape))
                .limit(2)
                .flatMap(entry -> entry.race().timings().entrySet().stream())
                .toList();
        Set<String> singleThreaded = core.libraries().stream()
                .flatMap(library -> library.variants(family, Workers.NONE).stream())
                .filter(variant -> variant.traits().threads() == 1)
                .map(Variant::name)
                .collect(Collectors.toSet());
        ToDoubleFunction<Boolean> rate = threaded -> timings.stream()
                .filter(one -> threaded || singleThreaded.contains(one.getKey()))
                .mapToDouble(one ->
                        work.applyAsDouble(family, shape) / one.getValue().nanos())
                .max()
                .orElseThrow(() -> CommandException.failed("there is too little memory to measure the roofline"));
        return new Roofline.Ceiling(rate.applyAsDouble(false), rate.applyAsDouble(true));
    }

    static void write(ObjectNode json, Roofline roofline) {
        write(json.putObject("f32_gflops"), roofline.f32());
        write(json.putObject("f64_gflops"), roofline.f64());
        ArrayNode levels = json.putArray("bandwidth_gbs");
        roofline.levels().forEach(level -> write(levels.addObject().put("bytes", level.bytes()), level.bandwidth()));
    }

    private static void write(ObjectNode json, Roofline.Ceiling ceiling) {
        json.put("one_thread", (float) ceiling.oneThread()).put("all_threads", (float) ceiling.allThreads());
    }

    /** Reads the output of {@code himada info --json}. */
    public static Roofline read(Path file) {
        JsonNode json = UserFiles.read(file, Json::read).path("roofline");
        List<Roofline.BandwidthLevel> levels = json.path("bandwidth_gbs")
                .valueStream()
                .map(level -> new Roofline.BandwidthLevel(level.path("bytes").asLong(), ceiling(file, level)))
                .sorted(Comparator.comparingLong(Roofline.BandwidthLevel::bytes))
                .toList();
        if (levels.isEmpty()) {
            throw notInfo(file);
        }
        return new Roofline(ceiling(file, json.path("f32_gflops")), ceiling(file, json.path("f64_gflops")), levels);
    }

    private static Roofline.Ceiling ceiling(Path file, JsonNode json) {
        double one = json.path("one_thread").asDouble();
        double all = json.path("all_threads").asDouble();
        if (!(one > 0 && all > 0 && Double.isFinite(one + all))) {
            throw notInfo(file);
        }
        return new Roofline.Ceiling(one, all);
    }

    private static CommandException notInfo(Path file) {
        return CommandException.badFile(file, "it has no roofline: make it with 'himada info --json'");
    }
}
