package dev.himada.dispatch;

/** How far one variant has come in one bucket. Only a ready one gets calls. */
public enum VariantState {
    /** It has not passed its checks for this bucket. */
    UNCHECKED,

    /** It has passed them, but is Vector API code that the JIT has yet to compile. */
    COMPILING,

    READY,

    /** It was short of memory or of the JIT's time, and becomes unchecked again after a back-off. */
    DEFERRED,

    /** It has no kernel for this storage, or cannot be checked at this size. This is final. */
    UNSUPPORTED,

    /** It gave a wrong result or threw, in any bucket of its family. This is final. */
    QUARANTINED;

    /** Returns whether a variant can go from this state to another. */
    boolean leadsTo(VariantState next) {
        if (next == QUARANTINED) {
            return this != QUARANTINED;
        } else if (next == DEFERRED) {
            return this == UNCHECKED || this == COMPILING || this == READY;
        } else if (next == READY) {
            return this == UNCHECKED || this == COMPILING;
        }
        return next == UNCHECKED ? this == DEFERRED : this == UNCHECKED;
    }
}
