package dev.himada.kernels.natives;

/** Takes the place of the product's class of this name, and finds symbols in the emulated library. */
final class Binary {
    boolean runs(String feature) {
        long probe = Emulator.find("himada_runs_" + feature);
        return probe != 0 && (int) Emulator.call(int.class, new Object[] {probe}) != 0;
    }

    boolean has(String name) {
        return Emulator.find("himada_" + name) != 0;
    }

    long address(String name) {
        long symbol = Emulator.find("himada_" + name);
        if (symbol == 0) {
            throw new UnsatisfiedLinkError("the library has no himada_" + name);
        }
        return symbol;
    }

    int constant(String name) {
        return Emulator.readInt(address(name));
    }
}
