package dev.himada.trace;

import dev.himada.api.Storage;
import dev.himada.spi.Family;

/** What the calls of one selection have in common. */
public record Subject(Family<?> family, Storage storage, String variant, boolean onDevice) {}
