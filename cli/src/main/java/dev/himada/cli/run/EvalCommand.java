package dev.himada.cli.run;

import dev.himada.AdaptiveEngine;
import dev.himada.Formula;
import dev.himada.api.DoubleMatrix;
import dev.himada.api.FloatMatrix;
import dev.himada.cli.shell.Subcommand;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.Tensor;
import dev.himada.cli.tensor.TensorF32;
import dev.himada.cli.tensor.TensorF64;
import dev.himada.ops.language.Script;
import dev.himada.ops.language.Variable;
import dev.himada.tools.terminal.CommandException;
import dev.himada.tools.terminal.OutputFile;
import dev.himada.tools.terminal.Text;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** Runs a formula on the user's files. */
@Command(
        name = "eval",
        sortOptions = false,
        description = "Runs a formula, such as 'y = a * b + 1', on numbers and on arrays in files.",
        footer = {
            "",
            "Without --out, it prints the last assignment. If that is a number, or with",
            "--out, it prints every assigned number as 'name = value'. Files are read as",
            "'run' reads them, and are never changed unless --out names one."
        })
@SuppressWarnings("NullAway.Init") // picocli sets the fields.
public final class EvalCommand extends Subcommand implements Runnable {
    private static final Pattern NAMED = Pattern.compile("([\\p{L}_][\\p{L}\\p{Nd}_]*)=(.*)", Pattern.DOTALL);
    private static final Pattern NUMBER = Pattern.compile("[-+]?((\\d+\\.?\\d*|\\.\\d+)([eE][-+]?\\d+)?|NaN|Infinity)");

    @Parameters(index = "0", paramLabel = "FORMULA", description = "Assignments, parted by ';' or by new lines.")
    private String text;

    @Parameters(index = "1..*", paramLabel = "NAME=VALUE", description = "A number or a file for each input.")
    private List<String> arguments = new ArrayList<>();

    @Option(
            names = "--out",
            paramLabel = "[NAME=]FILE",
            description =
                    "Write an assigned name as .csv, .tsv or else .npy. It may be repeated. Without NAME, it is the"
                            + " name that the file has, or else the last array that is assigned.")
    private List<String> outs = new ArrayList<>();

    @Option(
            names = "--name",
            paramLabel = "NAME",
            description = "What the log, the profile and traces call the formula.")
    private @Nullable String name;

    @Mixin
    private TextOptions options;

    private record Output(Variable variable, Path path, OutputFile file) {}

    @Override
    public void run() {
        try (AdaptiveEngine engine =
                AdaptiveEngine.builder().startupBudget(Duration.ZERO).start()) {
            evaluate(Script.parse(text), (name == null ? engine.formula(text) : engine.formula(name, text)).bind());
        } catch (IllegalArgumentException e) {
            throw CommandException.badInput(String.valueOf(e.getMessage()));
        }
    }

    private void evaluate(Script script, Formula.Binding binding) {
        Map<Variable, Input> files = read(script, binding);
        boolean wide = FamilyName.needsDoubles(List.copyOf(files.values()));
        EvalShapes shapes = new EvalShapes(script, files);
        List<Variable> assigned = script.assigned();
        List<Output> outputs = outputs(script, shapes);
        Map<Variable, Tensor> arrays = new HashMap<>();
        files.forEach((variable, input) -> {
            input.requireExact();
            arrays.put(variable, wide ? TensorF64.from(input.tensor()) : TensorF32.from(input.tensor()));
            bind(binding, variable, Objects.requireNonNull(arrays.get(variable)), shapes.of(input));
        });
        for (Variable wanted : outs.isEmpty()
                ? List.of(assigned.getLast())
                : outputs.stream().map(Output::variable).toList()) {
            List<Integer> shape = shapes.ofValue(wanted);
            if (!Tensor.fits(shape)) {
                throw CommandException.badInput(
                        wanted.name + " would be " + Text.shape(shape) + ", which is too large");
            } else if (!shape.isEmpty() && !wanted.isInput() && !arrays.containsKey(wanted)) {
                arrays.put(wanted, wide ? new TensorF64(shape) : new TensorF32(shape));
                bind(binding, wanted, Objects.requireNonNull(arrays.get(wanted)), shape);
            }
        }
        binding.run();
        if (outs.isEmpty() && !shapes.ofValue(assigned.getLast()).isEmpty()) {
            ResultFiles.print(Objects.requireNonNull(arrays.get(assigned.getLast())), out());
            return;
        }
        for (Variable variable : assigned) {
            if (shapes.ofValue(variable).isEmpty()) {
                arrays.put(variable, TensorF64.scalar(binding.scalar(variable.name)));
                say(variable.name + " = " + binding.scalar(variable.name));
            }
        }
        for (Output output : outputs) {
            Tensor result = Objects.requireNonNull(arrays.get(output.variable));
            output.file.write(stream -> ResultFiles.save(result, output.path.toString(), stream));
            say("wrote " + output.variable.name + ", " + result + ", to " + output.path);
        }
    }

    /** Binds the numbers, and returns the files. */
    private Map<Variable, Input> read(Script script, Formula.Binding binding) {
        Map<Variable, ArrayFile> named = new LinkedHashMap<>();
        Set<Variable> given = new HashSet<>();
        for (String argument : arguments) {
            Matcher parts = NAMED.matcher(argument);
            if (!parts.matches()) {
                throw CommandException.badInput("'" + argument + "' must be NAME=FILE or NAME=NUMBER");
            }
            Variable variable = script.variable(parts.group(1));
            if (!variable.isInput()) {
                throw CommandException.badInput(
                        variable.name + " is not an input: to save it, write --out " + argument);
            } else if (!given.add(variable)) {
                throw CommandException.badInput(variable.name + " is given twice");
            } else if (NUMBER.matcher(parts.group(2)).matches()) {
                binding.set(variable.name, Double.parseDouble(parts.group(2)));
            } else {
                named.put(variable, ArrayFile.parse(parts.group(2)));
            }
        }
        for (Variable variable : script.variables) {
            if (variable.isInput() && !given.contains(variable)) {
                throw script.error(
                        variable,
                        variable.name + " is not bound: give " + variable.name + "=FILE or " + variable.name
                                + "=NUMBER");
            }
        }
        List<Input> inputs = new OperandReader(options, false, note -> err().println(Text.safe(note)))
                .read(List.copyOf(named.values()));
        Map<Variable, Input> files = new LinkedHashMap<>();
        named.keySet().forEach(variable -> files.put(variable, inputs.get(files.size())));
        return files;
    }

    private List<Output> outputs(Script script, EvalShapes shapes) {
        List<Variable> assigned = script.assigned();
        List<Output> outputs = new ArrayList<>();
        for (String out : outs) {
            Matcher parts = NAMED.matcher(out);
            Path path = Path.of(parts.matches() ? parts.group(2) : out);
            String stem = String.valueOf(path.getFileName()).replaceFirst("[.][^.]*$", "");
            Variable variable = parts.matches()
                    ? script.variable(parts.group(1))
                    : assigned.stream()
                            .filter(one -> one.name.equals(stem))
                            .findAny()
                            .or(() -> assigned.reversed().stream()
                                    .filter(one -> !shapes.ofValue(one).isEmpty())
                                    .findFirst())
                            .orElse(assigned.getLast());
            if (!variable.isAssigned()) {
                throw script.error(variable, variable.name + " is never assigned, so --out cannot save it");
            } else if (outputs.stream()
                    .anyMatch(other -> other.path
                            .toAbsolutePath()
                            .normalize()
                            .equals(path.toAbsolutePath().normalize()))) {
                throw CommandException.badInput("--out names " + path + " twice");
            } else if (!parts.matches() && outputs.stream().anyMatch(other -> other.variable.equals(variable))) {
                throw CommandException.badInput(
                        "--out " + out + " would save " + variable.name + " again: write --out NAME=" + out);
            }
            outputs.add(new Output(variable, path, new OutputFile(path)));
        }
        return outputs;
    }

    private static void bind(Formula.Binding binding, Variable variable, Tensor tensor, List<Integer> shape) {
        int cols = shape.isEmpty() ? 1 : shape.getLast();
        int rows = EvalShapes.rows(shape);
        if (shape.isEmpty()) {
            binding.set(variable.name, tensor.get(0));
        } else if (tensor instanceof TensorF32 floats) {
            var unused = shape.size() == 1
                    ? binding.set(variable.name, floats.data())
                    : binding.set(variable.name, FloatMatrix.of(floats.data(), rows, cols));
        } else if (tensor instanceof TensorF64 doubles) {
            var unused = shape.size() == 1
                    ? binding.set(variable.name, doubles.data())
                    : binding.set(variable.name, DoubleMatrix.of(doubles.data(), rows, cols));
        }
    }
}
