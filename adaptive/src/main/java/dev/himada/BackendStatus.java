package dev.himada;

/**
 * Whether a back end passed its probe.
 *
 * @param name such as {@code native}
 * @param available whether its variants take part
 * @param detail what was found, or the reason why it is not available
 * @param remedy what would make it available; empty when it is
 */
public record BackendStatus(String name, boolean available, String detail, String remedy) {}
