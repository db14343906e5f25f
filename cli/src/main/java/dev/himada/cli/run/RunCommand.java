package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.Tensor;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Text;
import dev.himada.tools.workload.ElementType;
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
@Command(
        name = "run",
        sortOptions = false,
        modelTransformer = Modifiers.Converters.class,
        description = "Runs a family on arrays in files, with the fastest variant for their shape.",
        footer = {
            "",
            "What each family takes, and what it gives:",
            "  A reduction, such as sum, takes one file of any shape and gives a number.",
            "    dot, cosine and squared-distance take two. An index counts from 0, row by",
            "    row. The dot of int8 files is exact.",
            "  An elementwise family takes one file, or two of one shape, and keeps the",
            "    shape. axpy takes x and y.",
            "  softmax, normalize, layer-norm, rms-norm, argmax-rows and argmin-rows take",
            "    one file, and work along its last axis.",
            "  transpose, gram, gather, scatter-add and the statistics of rows and columns",
            "    take a matrix. A broadcast and gemv take a matrix and a vector.",
            "  cumsum, sort and largest take one file. conv1d takes a signal and its taps.",
            "  matmul takes two matrices. It gives alpha*a*b + beta*add, or else",
            "    activation(a*b + bias). attention takes q, k and v.",
            "  solve takes a matrix a and right-hand sides b, and gives the x for which a*x",
            "    is b, or is closest to it if a is tall.",
            "  score and top-k take the queries and then the rows, which may be int8. top-k",
            "    and largest print a line with the query, id and score of each hit.",
            "  memchr takes an array of int8 or uint8, or the bytes of any other file.",
            "The engine's own names, such as matmul-bias-gelu, work too.",
            "",
            "In text, a single row or column is a vector. The counts of --skip,",
            "--skip-columns and --columns are for the operands, and then for the files of",
            "--add, --bias, --gain, --shift and --ids. An f32 is printed with the digits of",
            "the equal f64."
        })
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

    @Parameters(
            index = "1..*",
            arity = "1..*",
            paramLabel = "FILE",
            description = "The operands: npy, npz, safetensors, fvecs, ivecs or bvecs files, or text such as CSV."
                    + " Here and in options, FILE:NAME is one array of an npz or safetensors file.")
    private List<ArrayFile> files;

    @Option(
            names = "--out",
            paramLabel = "FILE",
            description = "Write the result as .csv, .tsv or else .npy, and print only a summary.")
    private @Nullable Path out;

    @Mixin
    private Modifiers modifiers;

    @Mixin
    private TextOptions text;

    @Override
    public void run() {
        FamilyName family = FamilyName.parse(familyName);
        checkUsage(family.usage());
        OutputFile output = out == null ? null : new OutputFile(out);
        RunOperands operands =
                new OperandReader(text, family.operation().equals("memchr"), this::note).read(files, modifiers);
        ElementType type = family.typeFor(operands);
        Call call = family.on(type).planner().apply(operands);
        Tensor result = compute(call.operation().orElse(family.operation()) + "." + type.label(), call);

        PrintWriter stdout = spec.commandLine().getOut();
        if (output == null) {
            ResultFiles.print(result, stdout);
        } else {
            output.write(stream -> ResultFiles.save(result, String.valueOf(out), stream));
            stdout.println(Text.safe("wrote " + result + " to " + out));
        }
    }

    private void note(String line) {
        spec.commandLine().getErr().println(Text.safe(line));
    }

    private void checkUsage(RunOperation operation) {
        if (files.size() != operation.files()) {
            throw CommandException.badInput(familyName + " takes " + operation.files()
                    + (operation.files() == 1 ? " file" : " files") + ", not " + files.size());
        }
        for (OptionSpec option :
                Objects.requireNonNull(spec.mixins().get("modifiers")).options()) {
            String name = option.longestName();
            if (spec.commandLine().getParseResult().hasMatchedOption(name)
                    && !operation.options().contains(name)) {
                throw CommandException.badInput(familyName + " does not take " + name);
            }
        }
        if (modifiers.add == null && spec.commandLine().getParseResult().hasMatchedOption("--beta")) {
            throw CommandException.badInput("--beta multiplies the file of --add, so give that too");
        }
    }

    private Tensor compute(String family, Call call) {
        long[] shape = call.shape().stream().mapToLong(Integer::longValue).toArray();
        try (AdaptiveEngine engine =
                AdaptiveEngine.builder().startupBudget(Duration.ZERO).start()) {
            engine.tune(family, call.storage(), shape);
            String variant = engine.selectedName(family, call.storage(), shape);
            Tensor result = call.body().apply(engine);
            note(family + " " + Text.shape(call.shape()) + " ran on " + variant);
            return result;
        }
    }
}
