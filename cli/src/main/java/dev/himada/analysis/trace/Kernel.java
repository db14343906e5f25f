package dev.himada.analysis.trace;

/**
 * What a call ran. Equal ones are shared, so that a call takes little memory.
 *
 * @param shape as users write it; empty, with no flops or bytes, for a launch on a stream
 * @param bucket empty for a launch on a stream, and in a trace that names no buckets
 * @param fallback whether the variant only stood in while the one that the bucket should run was not ready
 */
public record Kernel(
        String family,
        String variant,
        String storage,
        String shape,
        long flops,
        long bytes,
        Place place,
        String bucket,
        boolean fallback) {
    /** Where a kernel ran. */
    public enum Place {
        CPU,
        /** An ordinary call, which the caller waited for while a GPU ran it. */
        OFFLOADED,
        /** A launch for a resident operation or a batch. */
        STREAM
    }

    /** Returns whether the trace names the bucket. Only such a trace marks fallbacks. */
    public boolean hasBucket() {
        return !bucket.isEmpty();
    }

    /** Returns the family without its type, such as {@code dot}. */
    public String operation() {
        return family.replaceFirst("\\.(f32|f64|i8|u8)$", "");
    }

    /** Returns the family, shape and storage, which identify the work whichever variant ran it. */
    public Work work() {
        return new Work(family, place == Place.STREAM ? variant : shape, storage);
    }

    /** A family at one shape. A launch has no shape, so its kernel's name stands in. */
    public record Work(String family, String shape, String storage) {}
}
