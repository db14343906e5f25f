/**
 * The rows of a {@link dev.himada.VectorIndex}. As in Lucene, a reader works on an immutable {@link dev.himada.index.IndexSnapshot},
 * rows are only ever appended, and a removal sets a bit. A writer makes the next snapshot, which shares nearly all of the last.
 *
 * <p>The floats lie in small pages, so that growing and shrinking copy little and leave little unused. A run of pages is a
 * segment, which has one prefilter, so that a search makes a few long scans that are worth sharing among threads.
 */
package dev.himada.index;
