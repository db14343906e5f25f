package dev.himada.trace;

import dev.himada.api.Storage;
import dev.himada.internal.Family;

/**
 * What the calls of one metered kernel have in common.
 *
 * @param fallback whether the variant only stands in while the one that the bucket should run is not ready
 */
public record Subject(
        Family<?> family, Storage storage, String bucket, String variant, boolean onDevice, boolean fallback) {}
