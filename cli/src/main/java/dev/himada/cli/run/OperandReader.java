package dev.himada.cli.run;

import dev.himada.cli.csv.CsvReader;
import dev.himada.cli.tensor.ArrayFile;
import dev.himada.cli.tensor.ArrayFile.Format;
import dev.himada.cli.tensor.ByteTensor;
import dev.himada.cli.tensor.Tensor;
import dev.himada.tools.terminal.CommandException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Reads each file by its format.
 *
 * @param raw whether a file stands for its bytes, unless it is one of NumPy's or an array in it is named
 */
record OperandReader(TextOptions text, boolean raw, Consumer<String> notes) {
    RunOperands read(List<ArrayFile> files, Modifiers options) {
        Map<String, ArrayFile> named = options.files();
        List<Input> inputs =
                read(Stream.concat(files.stream(), named.values().stream()).toList());
        Iterator<Input> rest = inputs.listIterator(files.size());
        Map<String, Input> byOption = new LinkedHashMap<>();
        named.keySet().forEach(option -> byOption.put(option, rest.next()));
        return new RunOperands(inputs.subList(0, files.size()), byOption, options);
    }

    List<Input> read(List<ArrayFile> all) {
        List<ArrayFile> texts = all.stream().filter(file -> !isArray(file)).toList();
        List<Input> inputs = new ArrayList<>();
        int index = 0;
        for (ArrayFile file : all) {
            if (!texts.contains(file)) {
                inputs.add(Input.binary(file, file.read()));
            } else if (raw) {
                inputs.add(Input.binary(file, bytes(file.path())));
            } else {
                inputs.add(Input.of(file, CsvReader.read(file.path(), text.dialect(index++, texts), notes)));
            }
        }
        return inputs;
    }

    private boolean isArray(ArrayFile file) {
        Format format = file.format();
        return raw ? format == Format.NPY || format == Format.NPZ || file.name() != null : format != Format.TEXT;
    }

    private static ByteTensor bytes(Path file) {
        try {
            if (Files.size(file) > Tensor.MAX_SIZE) {
                throw CommandException.badFile(file, "it is too large: the limit is " + Tensor.MAX_SIZE + " bytes");
            }
            return new ByteTensor(Files.readAllBytes(file));
        } catch (IOException e) {
            throw CommandException.badFile(file, CommandException.reason(e));
        }
    }
}
