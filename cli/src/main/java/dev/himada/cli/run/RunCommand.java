package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.api.Storage;
import dev.himada.cli.run.Operation.Call;
import dev.himada.cli.shell.CommandException;
import dev.himada.cli.shell.OutputFile;
import dev.himada.cli.shell.Text;
import dev.himada.cli.tensor.ElementType;
import dev.himada.cli.tensor.NpyReader;
import dev.himada.cli.tensor.NpyWriter;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TextWriter;
import java.io.PrintWriter;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Model.OptionSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import picocli.CommandLine.Spec;

/** Runs one family on the user's files. */
@Command(name = "run", description = "Runs a family on NumPy .npy files, with the fastest variant for their shape.")
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class RunCommand implements Runnable {
    @Spec
    private CommandSpec spec;

    @Parameters(
            index = "0",
            paramLabel = "FAMILY",
            completionCandidates = FamilyName.Known.class,
            description = "One of ${COMPLETION-CANDIDATES}. The type comes from the files unless .f32 or .f64 follows.")
    private String familyName;

    @Parameters(index = "1..*", arity = "1..*", paramLabel = "FILE", description = "The operands, f32 or f64.")
    private List<Path> files;

    @Option(names = "--out", paramLabel = "FILE", description = "Write the result as .npy, and print only a summary.")
    private @Nullable Path out;

    @Mixin
    private Scalars scalars;

    @Override
    public void run() {
        FamilyName family = FamilyName.parse(familyName);
        checkUsage(family.on(ElementType.F32));
        OutputFile output = out == null ? null : new OutputFile(out);
        List<Input> inputs = files.stream()
                .map(file -> new Input(file, NpyReader.read(file)))
                .toList();
        ElementType type = family.typeFor(inputs);
        Call call = family.on(type).planner().apply(inputs, scalars);
        Tensor result = compute(family.operation() + "." + type.label(), call);

        PrintWriter stdout = spec.commandLine().getOut();
        if (output == null) {
            TextWriter.write(result, stdout);
        } else {
            output.write(stream -> NpyWriter.write(result, stream));
            stdout.println(Text.safe("wrote " + result + " to " + out));
        }
    }

    private void checkUsage(Operation operation) {
        if (files.size() != operation.files()) {
            throw CommandException.badInput(familyName + " takes " + operation.files()
                    + (operation.files() == 1 ? " file" : " files") + ", not " + files.size());
        }
        for (OptionSpec option :
                Objects.requireNonNull(spec.mixins().get("scalars")).options()) {
            String name = option.longestName();
            if (spec.commandLine().getParseResult().hasMatchedOption(name)
                    && !operation.options().contains(name)) {
                throw CommandException.badInput(familyName + " does not take " + name);
            }
        }
    }

    private Tensor compute(String family, Call call) {
        long[] shape = call.shape().stream().mapToLong(Integer::longValue).toArray();
        try (AdaptiveEngine engine =
                AdaptiveEngine.builder().startupBudget(Duration.ZERO).start()) {
            engine.tune(family, Storage.HEAP, shape);
            String variant = engine.selectedName(family, Storage.HEAP, shape);
            Tensor result = call.body().apply(engine);
            spec.commandLine().getErr().println(family + " " + Text.shape(call.shape()) + " ran on " + variant);
            return result;
        }
    }
}
