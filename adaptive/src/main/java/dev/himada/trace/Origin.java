package dev.himada.trace;

import org.jspecify.annotations.Nullable;

/**
 * On whose behalf a device works.
 *
 * @param inCall whether for an ordinary call, which has an event of its own, rather than a resident one or a batch
 */
public record Origin(@Nullable String operation, long operationId, boolean inCall) {}
