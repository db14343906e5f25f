package dev.himada.internal;

/**
 * What is known of a variant before it is measured.
 *
 * @param code how it runs
 * @param vectorBits the width of its registers; 0 for scalar code
 * @param threads the most threads it keeps busy
 * @param exact whether it gives the bits that deterministic mode promises
 * @param inlined whether the engine calls it directly on the shortest arrays, so that the JIT can inline it
 * @param speedup how many times as much arithmetic it does in a cycle as registers of that width can
 * @param boundBits the width of the numbers from which it bounds results in order to skip work, or 0 if it skips none. How much it
 *     skips depends on the data, which only live calls can show
 */
public record Traits(
        Code code, int vectorBits, int threads, boolean exact, boolean inlined, int speedup, int boundBits) {
    public Traits(Code code, int vectorBits, int threads, boolean exact) {
        this(code, vectorBits, threads, exact, false, 1, 0);
    }

    /** How a variant's code runs. */
    public enum Code {
        /** Ordinary Java: tolerable from the first call. */
        JAVA,
        /** The Vector API: hundreds of times too slow until the optimising compiler has compiled it. */
        VECTOR_API,
        /** Compiled ahead of time and reached through a downcall. */
        NATIVE,
        /** Another library's code, on threads of its own that may go on spinning after a call. */
        FOREIGN,
        /** On a GPU. Its threads are the host's, which copy the operands. */
        DEVICE
    }

    /** Returns these traits with another thread count. */
    public Traits withThreads(int count) {
        return new Traits(code, vectorBits, count, exact, inlined, speedup, boundBits);
    }

    /** Returns these traits for a kernel that is inlined. */
    public Traits asInlined() {
        return new Traits(code, vectorBits, threads, exact, true, speedup, boundBits);
    }

    /** Returns these traits for a kernel on a matrix unit. */
    public Traits withSpeedup(int factor) {
        return new Traits(code, vectorBits, threads, exact, inlined, factor, boundBits);
    }

    /** Returns these traits for a kernel that skips work by bounds. */
    public Traits withBounds(int bits) {
        return new Traits(code, vectorBits, threads, exact, inlined, speedup, bits);
    }

    /** Returns whether its bounds are so loose that ordinary data can defeat them. */
    public boolean narrowBounds() {
        return boundBits > 0 && boundBits < Float.SIZE;
    }

    /** Returns a model of power draw, not a measurement: wider registers and more threads rank hotter. */
    public int heatRank() {
        return threads * (2 + vectorBits / 128);
    }
}
