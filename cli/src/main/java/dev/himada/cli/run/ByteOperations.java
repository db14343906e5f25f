package dev.himada.cli.run;

import dev.himada.cli.run.RunOperation.Call;
import dev.himada.cli.tensor.ByteTensor;
import dev.himada.cli.tensor.IndexTensor;
import dev.himada.tools.terminal.CommandException;

/** The families of bytes. */
final class ByteOperations {
    static final RunOperation DOT = RunOperation.of(2, ByteOperations::dot);
    static final RunOperation MEMCHR = RunOperation.of(1, ByteOperations::memchr, "--byte");

    private ByteOperations() {}

    private static Call dot(RunOperands in) {
        in.first().requireSameSize(in.second());
        byte[] a = in.first().signedBytes();
        byte[] b = in.second().signedBytes();
        return Call.flat(in.first(), engine -> IndexTensor.scalar(engine.dot(a, b)));
    }

    private static Call memchr(RunOperands in) {
        Integer sought = in.options().sought;
        if (sought == null || sought < -128 || sought > 255) {
            throw CommandException.badInput("memchr needs --byte, from -128 to 255");
        }
        if (!(in.first().tensor() instanceof ByteTensor bytes)) {
            throw CommandException.badFile(
                    in.first().file(), "it holds " + in.first().tensor().type().label() + ", but i8 or u8 is needed");
        }
        return Call.flat(in.first(), engine -> IndexTensor.scalar(engine.indexOf(bytes.data(), sought.byteValue())));
    }
}
