package dev.himada.ops.base;

/** A kernel that hands small calls straight to a microkernel, which the engine may therefore call in its place. */
public interface Layered<K> {
    /** Returns the microkernel if it alone serves every call up to {@code maxWork}, else this. */
    K upTo(long maxWork);

    @SuppressWarnings("unchecked") // A layered kernel wraps a microkernel of its own contract.
    static <K> K shortcut(K kernel, long maxWork) {
        return kernel instanceof Layered<?> layered ? (K) layered.upTo(maxWork) : kernel;
    }
}
