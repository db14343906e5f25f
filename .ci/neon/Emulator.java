package dev.himada.kernels.natives;

import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The client of server.c. Each call copies whole operands there and back, with their poisoned padding. */
final class Emulator {
    private enum Action {
        FIND,
        READ_INT,
        CALL_FOR_INTEGER,
        CALL_FOR_DOUBLE
    }

    // The places of the fields of a request, in bytes.
    private static final long ACTION = 0;
    private static final long SYMBOL = 8;
    private static final long RESULT = 16;
    private static final long POINTERS = 24;
    private static final long INTEGERS = 32;
    private static final long REALS = INTEGERS + 24 * Long.BYTES;
    private static final long NAME = REALS + 8 * Double.BYTES;

    private static final long PAGE = 4096;
    private static final long SHARED_BYTES = 1L << 28;

    private static MemorySegment shared;
    private static Process server;

    private Emulator() {}

    /** Starts the server, which ends when this process does. The command must name {@code file}. */
    static void start(Path file, List<String> command) throws IOException {
        try (FileChannel channel = FileChannel.open(file, CREATE, READ, WRITE)) {
            shared = channel.map(FileChannel.MapMode.READ_WRITE, 0, SHARED_BYTES, Arena.global());
        }
        server = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
    }

    /** Returns the address of a symbol in the server, or 0. */
    static long find(String name) {
        shared.setString(NAME, name);
        return ask(Action.FIND, 0);
    }

    static int readInt(long symbol) {
        return (int) ask(Action.READ_INT, symbol);
    }

    /** Calls the function whose address is the first argument. */
    static Object call(Class<?> returned, Object[] args) {
        Map<MemorySegment, Long> copies = new HashMap<>();
        long end = PAGE;
        long pointers = 0;
        for (int i = 1, integers = 0, reals = 0; i < args.length; i++) {
            if (args[i] instanceof Double real) {
                shared.set(JAVA_DOUBLE, REALS + Double.BYTES * reals++, real);
                continue;
            }
            if (args[i] instanceof MemorySegment operand) {
                pointers |= 1L << integers;
                // Segments are equal if they start at the same place, so a call in place stays in place.
                if (!copies.containsKey(operand)) {
                    long start = end + operand.address() % PAGE;
                    shared.asSlice(start).copyFrom(operand);
                    copies.put(operand, start);
                    end = Math.ceilDiv(start + operand.byteSize(), PAGE) * PAGE;
                }
            }
            long value = switch (args[i]) {
                case MemorySegment operand -> copies.get(operand);
                case Boolean flag -> flag ? 1 : 0;
                case Integer number -> number;
                case Long number -> number;
                default -> throw new IllegalArgumentException("cannot pass a " + args[i].getClass());
            };
            shared.set(JAVA_LONG, INTEGERS + Long.BYTES * integers++, value);
        }
        shared.set(JAVA_LONG, POINTERS, pointers);
        long bits = ask(returned == double.class ? Action.CALL_FOR_DOUBLE : Action.CALL_FOR_INTEGER, (Long) args[0]);
        copies.forEach((operand, start) -> {
            MemorySegment copy = shared.asSlice(start, operand.byteSize());
            // An operand may be read-only, and then a kernel that wrote to it fails here.
            if (copy.mismatch(operand) >= 0) {
                operand.copyFrom(copy);
            }
        });
        if (returned == double.class) {
            return Double.longBitsToDouble(bits);
        }
        return returned == int.class ? (Object) (int) bits : (Object) bits;
    }

    private static long ask(Action action, long symbol) {
        shared.set(JAVA_LONG, ACTION, action.ordinal());
        shared.set(JAVA_LONG, SYMBOL, symbol);
        try {
            server.getOutputStream().write(0);
            server.getOutputStream().flush();
            if (server.getInputStream().read() < 0) {
                throw new IOException("the emulated server has stopped");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return shared.get(JAVA_LONG, RESULT);
    }
}
