package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.bench.cold.job.CallOperands;
import dev.himada.bench.cold.job.CallSpec;
import dev.himada.internal.Median;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/**
 * The child JVM that calls shapes when it is told to. Its arguments are the shapes, such as {@code matmul:64x512x512}.
 * Each line of its input is {@code SHAPE MILLISECONDS}, and it answers with the median time of a call in that turn.
 */
public final class PairProgram {
    private static final int MIN_CALLS = 6;

    private double checksum;

    private PairProgram() {}

    public static void main(String[] args) throws IOException {
        Map<CallSpec, CallOperands> shapes = new HashMap<>();
        for (String shape : args) {
            CallSpec call = CallSpec.parse(shape);
            shapes.put(call, new CallOperands.Data(List.of(call)).onHeap());
        }
        PairProgram program = new PairProgram();
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        ChildOutput.print("ready", args.length);
        // The engine starts with the first turn, so that it has no idle time that a plain program would not have.
        String line = in.readLine();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            while (line != null) {
                String[] words = line.split(" ", 2);
                CallSpec call = CallSpec.parse(words[0]);
                CallOperands operands =
                        Objects.requireNonNull(shapes.get(call), "the shape is not among the arguments");
                ChildOutput.print("nanos", program.turn(engine, operands, call, Long.parseLong(words[1]) * 1_000_000));
                line = in.readLine();
            }
        }
        ChildOutput.print("checksum", program.checksum);
    }

    /**
     * Repeats a call for a time, and returns its median. The first third of the calls is left out, because those bring
     * the operands back into the cache.
     */
    private double turn(AdaptiveEngine engine, CallOperands operands, CallSpec call, long nanos) {
        List<Double> times = new ArrayList<>();
        long start = System.nanoTime();
        while (times.size() < MIN_CALLS || System.nanoTime() - start < nanos) {
            long before = System.nanoTime();
            checksum += operands.run(engine, call);
            times.add((double) (System.nanoTime() - before));
        }
        return Median.of(times.subList(times.size() / 3, times.size()));
    }
}
