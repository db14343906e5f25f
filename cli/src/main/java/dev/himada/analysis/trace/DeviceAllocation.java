package dev.himada.analysis.trace;

/** A device buffer being handed out or given back. */
public record DeviceAllocation(
        long time, long id, long bytes, boolean released, boolean fromPool, EnclosingSpan within) {}
