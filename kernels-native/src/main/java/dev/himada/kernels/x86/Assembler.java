package dev.himada.kernels.x86;

import java.io.ByteArrayOutputStream;
import java.util.ArrayList;
import java.util.List;

/**
 * Encodes the few x86-64 instructions that a formula's loop needs, for vectors of one width and type. The loop has the System V
 * arguments of {@code routine} in {@code formula.c}. It keeps the offset of the current vector in rax.
 */
final class Assembler {
    // The opcodes of the packed instructions.
    static final int SQRT = 0x51;
    static final int AND = 0x54;
    static final int AND_NOT = 0x55;
    static final int OR = 0x56;
    static final int XOR = 0x57;
    static final int ADD = 0x58;
    static final int MULTIPLY = 0x59;
    static final int SUBTRACT = 0x5C;
    static final int MIN = 0x5D;
    static final int DIVIDE = 0x5E;
    static final int MAX = 0x5F;

    // The predicates of a comparison. Only the last two hold for a NaN.
    static final int EQUAL = 0x00;
    static final int LESS = 0x11;
    static final int LESS_OR_EQUAL = 0x12;
    static final int UNORDERED = 0x03;
    static final int NOT_EQUAL = 0x04;

    private static final int LOAD = 0x10;
    private static final int STORE = 0x11;
    private static final int STREAM = 0x2B;
    private static final int COMPARE = 0xC2;

    /** In the place of a vector register, this is the operand [rsi + a displacement that follows]. */
    private static final int NUMBERS = 32;

    /** This plus a general register is the operand [that register + rax]. */
    private static final int STRIP = 64;

    /** The general registers that keep the addresses of the first strips. All but r9, r10 and r11 must be saved first. */
    private static final int[] POINTERS = {9, 10, 11, 3, 5, 12, 13, 14, 15};

    private static final int UNSAVED = 3;

    /** The address of any further strip is loaded into rdx at each use. */
    private static final int RDX = 2;

    private final List<Integer> strips = new ArrayList<>();
    private final ByteArrayOutputStream bytes = new ByteArrayOutputStream();
    private final boolean wide;
    private final boolean doubles;

    /** Takes whether vectors have 512 bits, and not 256. */
    Assembler(boolean wide, boolean doubles) {
        this.wide = wide;
        this.doubles = doubles;
    }

    int registers() {
        return wide ? 32 : 16;
    }

    /** Computes {@code to} from the registers x and y. */
    void apply(int opcode, int to, int x, int y) {
        vector(1, doubles ? 1 : 0, opcode, to, x, y);
    }

    void move(int to, int from) {
        apply(LOAD, to, 0, from);
    }

    /** Sets each lane of {@code to} to all ones or all zeros. AVX-512 goes by way of the mask register k1. */
    void compare(int predicate, int to, int x, int y) {
        apply(COMPARE, wide ? 1 : to, x, y);
        put(predicate);
        if (wide) {
            vector(2, 2, 0x38, to, 0, 1);
        }
    }

    void broadcast(int to, int number) {
        vector(2, 1, doubles ? 0x19 : 0x18, to, 0, NUMBERS);
        putInt(Long.BYTES * number);
    }

    void load(int to, int place) {
        apply(LOAD, to, 0, STRIP + pointer(place));
    }

    /** A store that may stream does so if the strip's address has no bit of the mask in rcx. */
    void store(int place, int from, boolean mayStream) {
        int pointer = pointer(place);
        if (mayStream) {
            int length = wide ? 8 : 7;
            put(0x48 | pointer >> 3, 0x85, 0xC8 | (pointer & 7)); // test pointer, rcx
            put(0x75, length + 2); // jnz
            apply(STREAM, from, 0, STRIP + pointer);
            put(0xEB, length); // jmp
        }
        apply(STORE, from, 0, STRIP + pointer);
    }

    /** After the loop, stores a register in the place of a strip's last vector. */
    void storeOnce(int place, int from) {
        put(0x48, 0x83, 0xE8, wide ? 64 : 32); // sub rax, the size of a vector
        loadPointer(RDX, place);
        apply(STORE, from, 0, STRIP + RDX);
    }

    /** Returns the register that has the address of a strip. */
    private int pointer(int place) {
        if (!strips.contains(place) && strips.size() < POINTERS.length) {
            strips.add(place);
        }
        if (strips.contains(place)) {
            return POINTERS[strips.indexOf(place)];
        }
        loadPointer(RDX, place);
        return RDX;
    }

    private void loadPointer(int register, int place) {
        put(0x48 | (register & 8) >> 1, 0x8B, 0x87 | (register & 7) << 3); // mov register, [rdi + displacement]
        putInt(Long.BYTES * place);
    }

    /** Writes a whole routine: a prologue, a body that runs once for each vector, and an epilogue. Returns where it starts. */
    int routine(Assembler prologue, Assembler body, Assembler epilogue) {
        int start = bytes.size();
        put(0xF3, 0x0F, 0x1E, 0xFA); // endbr64
        put(0x49, 0x89, 0xD0); // mov r8, rdx
        put(0x31, 0xC0); // xor eax, eax
        for (int i = 0; i < body.strips.size(); i++) {
            if (i >= UNSAVED) {
                put(0x40 | POINTERS[i] >> 3, 0x50 | (POINTERS[i] & 7)); // push
            }
            loadPointer(POINTERS[i], body.strips.get(i));
        }
        bytes.writeBytes(prologue.toBytes());
        for (int gap; (gap = -bytes.size() & 63) > 0; ) {
            put(gap < 4 ? new int[] {0x90} : new int[] {0x0F, 0x1F, 0x40, 0}); // nop
        }
        int loop = bytes.size();
        bytes.writeBytes(body.toBytes());
        put(0x48, 0x83, 0xC0, wide ? 64 : 32); // add rax, the size of a vector
        put(0x4C, 0x39, 0xC0); // cmp rax, r8
        put(0x0F, 0x82); // jb
        putInt(loop - (bytes.size() + Integer.BYTES));
        bytes.writeBytes(epilogue.toBytes());
        for (int i = body.strips.size() - 1; i >= UNSAVED; i--) {
            put(0x40 | POINTERS[i] >> 3, 0x58 | (POINTERS[i] & 7)); // pop
        }
        put(0xC5, 0xF8, 0x77, 0xC3); // vzeroupper; ret
        return start;
    }

    byte[] toBytes() {
        return bytes.toByteArray();
    }

    /** Writes an EVEX or a three-byte VEX instruction. Both invert the bits that extend or name a register. */
    private void vector(int map, int prefix, int opcode, int to, int x, int y) {
        int extensions = (~to & 8) << 4 | (~y & 16) << 2 | (~y & 8) << 2 | map;
        int operand = (~x & 15) << 3 | 4 | prefix;
        if (wide) {
            put(0x62, extensions | (~to & 16), (doubles ? 0x80 : 0) | operand, 0x40 | (~x & 16) >> 1);
        } else {
            put(0xC4, extensions, operand);
        }
        put(opcode, (to & 7) << 3 | (y >= STRIP ? 0x44 : y == NUMBERS ? 0x86 : 0xC0 | (y & 7)));
        if (y >= STRIP) {
            put(y & 7, 0);
        }
    }

    private void put(int... values) {
        for (int value : values) {
            bytes.write(value);
        }
    }

    private void putInt(int value) {
        put(value, value >> 8, value >> 16, value >> 24);
    }
}
