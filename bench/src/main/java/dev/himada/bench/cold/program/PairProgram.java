package dev.himada.bench.cold.program;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.bench.cold.job.NamedCall;
import dev.himada.tools.timing.CallTurn;
import dev.himada.tools.timing.Samples;
import dev.himada.tools.timing.Turn;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.DoubleStream;
import java.util.stream.Stream;

/**
 * The child JVM that makes calls when it is told to. Its arguments are their names, such as {@code matmul 64x512x512}. Each line of
 * its input is {@code MILLISECONDS NAME}, and it answers with the time of a call.
 */
public final class PairProgram {
    /** The answer is the median of several turns, because the first brings the operands back into the cache. */
    private static final int TURN_MILLIS = 20;

    private PairProgram() {}

    public static void main(String[] args) throws IOException {
        Map<String, NamedCall> calls =
                Stream.of(args).collect(Collectors.toMap(name -> name, name -> new NamedCall(name, Storage.HEAP)));
        BufferedReader in = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        ChildOutput.print("ready", args.length);
        // The engine starts with the first turn, so that it has no idle time that a plain program would not have.
        String line = in.readLine();
        try (AdaptiveEngine engine = AdaptiveEngine.start()) {
            Map<String, Turn> turns = new HashMap<>();
            calls.forEach(
                    (name, call) -> turns.put(name, new CallTurn(call.on(engine), Duration.ofMillis(TURN_MILLIS))));
            for (; line != null; line = in.readLine()) {
                String[] words = line.split(" ", 2);
                Turn turn = Objects.requireNonNull(turns.get(words[1]), "the call is not among the arguments");
                double[] nanos = DoubleStream.generate(turn::take)
                        .limit(Long.parseLong(words[0]) / TURN_MILLIS)
                        .toArray();
                ChildOutput.print("nanos", Samples.of(nanos).median());
            }
        }
    }
}
